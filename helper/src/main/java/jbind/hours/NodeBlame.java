package jbind.hours;

import java.util.Arrays;

/** Judges whether a node is slow for everyone. Each user has one vote, whatever the user's jobs. */
public final class NodeBlame {
  private static final int LEAST_BLAMED_JOBS = 5;
  private static final int LEAST_AGREEING_USERS = 3;
  private static final int MOST_VOTERS = 64;

  private long jobs;
  private long blamedJobs;

  /** Hashes take less room than names, and two names with one hash merely share a vote. */
  private int[] voters = {};

  /** For each voter, the jobs that blamed the node less those that did not. */
  private int[] margins = {};

  NodeBlame() {}

  void add(String user, boolean blamed) {
    jobs++;
    blamedJobs += blamed ? 1 : 0;
    int voter = 0;
    while (voter < voters.length && voters[voter] != user.hashCode()) {
      voter++;
    }
    if (voter == MOST_VOTERS) {
      return;
    }
    if (voter == voters.length) {
      voters = Arrays.copyOf(voters, voter + 1);
      margins = Arrays.copyOf(margins, voter + 1);
      voters[voter] = user.hashCode();
    }
    margins[voter] += blamed ? 1 : -1;
  }

  boolean isSlow() {
    boolean mostJobs = blamedJobs >= LEAST_BLAMED_JOBS && 2 * blamedJobs > jobs;
    return mostJobs && agreeingUsers() >= LEAST_AGREEING_USERS && 2 * agreeingUsers() > users();
  }

  public long jobs() {
    return jobs;
  }

  public long blamedJobs() {
    return blamedJobs;
  }

  public int users() {
    return voters.length;
  }

  /** The users most of whose own jobs on the node blamed it. */
  public long agreeingUsers() {
    return Arrays.stream(margins).filter(margin -> margin > 0).count();
  }
}
