package jbind.account;

/**
 * The two texts of a {@link Cause}.
 *
 * @param node the one that held up the others or lost its cores, or null
 */
record Explanation(String evidence, String advice, String node) {
  Explanation(String evidence, String advice) {
    this(evidence, advice, null);
  }

  Explanation blaming(String host) {
    return new Explanation(evidence, advice, host);
  }

  Cause as(String name, Double share) {
    return new Cause(name, share, evidence, advice);
  }
}
