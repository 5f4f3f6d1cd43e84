package jbind.hwperf.slurm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import jbind.base.Text;
import jbind.hwperf.switches.Host;

/** Questions for slurmctld, asked only for hwperf jobs whose prolog's variables leave a doubt. */
record Controller(Host host, Map<String, String> variables) {
  private static final int SECONDS = 60;
  private static final int SPREAD_MILLIS_PER_NODE = 5;
  private static final int MOST_SPREAD_MILLIS = 5000;

  /** Whether jobs hold every CPU of this node that Slurm can give out. */
  boolean nodeIsFull() throws IOException {
    // sinfo would count reserved cores as idle.
    String node = ask("scontrol", "--oneliner", "show", "node", node());
    return node.matches("(?s).* CPUAlloc=([1-9][0-9]*) CPUEfctv=\\1 .*");
  }

  /** Each job that holds this node or can resume on it, with its OverSubscribe. */
  Map<String, String> jobsOnNode() throws IOException {
    return queue("--nodelist=" + node());
  }

  /** One job's OverSubscribe. This question costs the controller less than {@link #jobsOnNode}. */
  Map<String, String> job(String number) throws IOException {
    Map<String, String> jobs = queue("--jobs=" + number);
    // The id of an array or a heterogeneous job selects its other parts too.
    jobs.keySet().retainAll(List.of(number));
    return jobs;
  }

  List<String> nodeFeatures() throws IOException {
    String features = ask("sinfo", "--noheader", "--Node", "--nodes=" + node(), "--format=%b");
    return List.of(features.split("[,\\s]+", -1));
  }

  private Map<String, String> queue(String selection) throws IOException {
    String states = "--states=RUNNING,SUSPENDED,STOPPED,CONFIGURING";
    Map<String, String> jobs = new HashMap<>();
    String queue = ask("squeue", "--noheader", selection, states, "--format=%A %h");
    for (String line : queue.lines().toList()) {
      String[] columns = line.strip().split(" ", 2);
      jobs.put(columns[0], columns[columns.length - 1]);
    }
    return jobs;
  }

  private String ask(String program, String... arguments) throws IOException {
    spreadOverNodes();
    List<String> command = new ArrayList<>(List.of(locate(program), "--all"));
    command.addAll(List.of(arguments));
    String conf = variables.get("SLURM_CONF");
    Map<String, String> passed = conf == null ? Map.of() : Map.of("SLURM_CONF", conf);
    return host.ask(SECONDS, passed, command.toArray(String[]::new)).check().output();
  }

  /** Waits a random time, because all of a job's nodes run their prologs at once. */
  private void spreadOverNodes() {
    String count = variables.getOrDefault("SLURM_JOB_NUM_NODES", "1");
    long nodes = Text.number("SLURM_JOB_NUM_NODES", count, 1, 1 << 24);
    long most = Math.min(nodes * SPREAD_MILLIS_PER_NODE, MOST_SPREAD_MILLIS);
    LockSupport.parkNanos(Duration.ofMillis(ThreadLocalRandom.current().nextLong(most)).toNanos());
  }

  /** A prolog has no PATH, so a Slurm in /opt is found from the daemon that started the hook. */
  private String locate(String program) {
    Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
    for (; ancestor.isPresent(); ancestor = ancestor.get().parent()) {
      String daemon = ancestor.get().info().command().orElse("");
      int end = daemon.lastIndexOf("/sbin/slurm");
      if (end >= 0) {
        Path beside = host.path(daemon.substring(0, end) + "/bin/" + program);
        return Files.isExecutable(beside) ? beside.toString() : program;
      }
    }
    return program;
  }

  private String node() throws IOException {
    String node = variables.get("SLURMD_NODENAME");
    if (node == null) {
      throw new IOException("SLURMD_NODENAME is not set");
    }
    return node;
  }
}
