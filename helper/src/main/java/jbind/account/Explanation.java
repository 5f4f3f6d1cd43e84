package jbind.account;

/** The two texts of a {@link Cause}. */
record Explanation(String evidence, String advice) {
  Cause as(String name, Double share) {
    return new Cause(name, share, evidence, advice);
  }
}
