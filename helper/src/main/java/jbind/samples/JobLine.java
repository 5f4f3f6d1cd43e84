package jbind.samples;

import java.util.HashMap;
import java.util.Map;

/**
 * What a collector stores of its launch's job.
 *
 * @param launch {@link #WHOLE_JOB} for a batch script or Flux's brokers
 * @param isQuiet whether the site asked for the profile, and not the user
 * @param memoryLimitBytes that of its cgroup; 0 if there is none
 * @param variables those that a scheduler describes its job with
 */
public record JobLine(
    String launch,
    String command,
    boolean isQuiet,
    long memoryLimitBytes,
    long oomKills,
    Map<String, String> variables) {
  public static final String WHOLE_JOB = "job";

  static JobLine of(FlatJson json) {
    Map<String, String> variables = new HashMap<>();
    for (String key : json.keys()) {
      if (!key.isEmpty() && Character.isUpperCase(key.charAt(0))) {
        variables.put(key, json.text(key));
      }
    }
    return new JobLine(
        json.text("job_of"),
        json.text("command"),
        json.flag("is_quiet"),
        json.number("memory_limit_bytes"),
        json.number("oom_kills"),
        variables);
  }
}
