package jbind.hwperf.policy;

/** The rule keeps the counters closed. The message is for the job's owner. */
public final class Refusal extends RuntimeException {
  public Refusal(String reason) {
    super(reason);
  }
}
