package jbind.job;

import java.util.Map;
import jbind.samples.JobLine;

/**
 * Which job a launch is part of, and what that was given. What is not known is 0 or empty.
 *
 * @param id as users see it, which for a task of an array is as in {@code 123_4}
 * @param number the scheduler's own
 * @param restarts how often it had been requeued
 * @param started in seconds since 1970
 * @param memoryBytes for each node
 * @param isCovered whether it is profiled as a whole, and not only in some of its steps
 * @param lostNode whether the scheduler said, as it ended, that a node of it had failed
 */
public record JobFacts(
    String scheduler,
    String cluster,
    String id,
    String number,
    int restarts,
    String name,
    String partition,
    int nodes,
    int cores,
    int cpusPerCore,
    int gpus,
    long memoryBytes,
    long started,
    long limitSeconds,
    boolean isCovered,
    boolean lostNode) {
  public static final String SLURM = "slurm";
  public static final String FLUX = "flux";

  /** Null outside a scheduler. */
  public static JobFacts of(JobLine line) {
    Map<String, String> variables = line.variables();
    String[] cover = get(variables, "JBIND_JOB").split(" ", -1);
    String[] given = (get(variables, "JBIND_GIVEN") + "  ").split(" ", -1);
    boolean underSlurm = variables.containsKey("SLURM_JOB_ID");
    boolean isSlurmsStep = underSlurm && line.launch().startsWith(SLURM);
    boolean coveredBySlurm =
        underSlurm
            && (cover[0].equals("salloc")
                || get(variables, "JBIND_JOB").equals("slurm " + variables.get("SLURM_JOB_ID")));
    if (cover[0].equals(FLUX) && cover.length > 1 && !isSlurmsStep) {
      boolean isOwn = line.launch().equals(JobLine.WHOLE_JOB);
      return ofFlux(cover[1], isOwn ? given : new String[] {"", "", ""}, line, true);
    }
    if (variables.containsKey("FLUX_JOB_ID") && !isSlurmsStep && !coveredBySlurm) {
      return ofFlux(variables.get("FLUX_JOB_ID"), given, line, false);
    }
    return underSlurm ? ofSlurm(variables, (int) number(given[0]), coveredBySlurm) : null;
  }

  /** A broker knows only its own node's cores. */
  private static JobFacts ofFlux(String id, String[] given, JobLine line, boolean isCovered) {
    int nodes = (int) number(get(line.variables(), "FLUX_JOB_NNODES"));
    return new JobFacts(
        FLUX,
        "",
        plain(id),
        plain(id),
        0,
        "",
        given[2],
        nodes,
        isCovered ? nodes * (int) number(given[0]) : 0,
        1,
        0,
        line.memoryLimitBytes(),
        0,
        number(given[1]),
        isCovered,
        false);
  }

  private static JobFacts ofSlurm(Map<String, String> variables, int coresHere, boolean isCovered) {
    long cpus = 0;
    long fewest = Long.MAX_VALUE;
    boolean countsCores = coresHere == 0;
    // The list is as in 72(x2),36.
    for (String item : get(variables, "SLURM_JOB_CPUS_PER_NODE").split(",", -1)) {
      long each = number(item);
      cpus += each * (item.contains("(x") ? number(item.substring(item.indexOf("(x") + 2)) : 1);
      fewest = Math.min(fewest, each);
      countsCores |= each == coresHere;
    }
    int perCore = countsCores ? 1 : (int) Math.max(1, Math.round((double) fewest / coresHere));
    int nodes = (int) number(get(variables, "SLURM_JOB_NUM_NODES"));
    long mebibytes =
        Math.max(
            number(get(variables, "SLURM_MEM_PER_NODE")),
            fewest * number(get(variables, "SLURM_MEM_PER_CPU")));
    long started = number(get(variables, "SLURM_JOB_START_TIME"));
    return new JobFacts(
        SLURM,
        plain(get(variables, "SLURM_CLUSTER_NAME")),
        plain(
            variables.containsKey("SLURM_ARRAY_TASK_ID")
                ? get(variables, "SLURM_ARRAY_JOB_ID") + "_" + variables.get("SLURM_ARRAY_TASK_ID")
                : variables.get("SLURM_JOB_ID")),
        plain(variables.get("SLURM_JOB_ID")),
        (int) number(get(variables, "SLURM_RESTART_COUNT")),
        get(variables, "SLURM_JOB_NAME"),
        get(variables, "SLURM_JOB_PARTITION"),
        nodes,
        (int) (cpus / perCore),
        perCore,
        nodes * (int) number(get(variables, "SLURM_GPUS_ON_NODE")),
        mebibytes << 20,
        started,
        realLimit(number(get(variables, "SLURM_JOB_END_TIME")) - started),
        isCovered,
        false);
  }

  /** Slurm gives a job without a limit a year. */
  static long realLimit(long seconds) {
    return seconds > 0 && seconds < 364 * 86_400 ? seconds : 0;
  }

  private static String get(Map<String, String> variables, String name) {
    return variables.getOrDefault(name, "");
  }

  /** The number that the text begins with, or 0. */
  private static long number(String text) {
    int digits = 0;
    while (digits < Math.min(text.length(), 11)
        && text.charAt(digits) >= '0'
        && text.charAt(digits) <= '9') {
      digits++;
    }
    return digits == 0 ? 0 : Long.parseLong(text, 0, digits, 10);
  }

  /** In the letters that a file's name can have. Flux writes its ids with ƒ or f, by the locale. */
  public static String plain(String id) {
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < Math.min(id.length(), 64); i++) {
      char letter = id.charAt(i) == 'ƒ' ? 'f' : id.charAt(i);
      plain.append(
          letter < 128 && (Character.isLetterOrDigit(letter) || letter == '_') ? letter : '-');
    }
    return plain.toString();
  }

  /** With what the scheduler told at the end, which it will soon forget. */
  public JobFacts asEnded(JobRun run) {
    return new JobFacts(
        scheduler,
        cluster,
        id,
        number,
        restarts,
        name,
        partition,
        nodes,
        cores,
        cpusPerCore,
        gpus,
        memoryBytes,
        started,
        run.limitSeconds,
        isCovered,
        run.lostNode);
  }

  /** That of its record, without the ending. */
  public String fileName() {
    return id + "." + number + "." + restarts + "." + (cluster.isEmpty() ? scheduler : cluster);
  }
}
