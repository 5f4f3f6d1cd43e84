package jbind.account;

/**
 * One reason why a job was slow. The names are those of its JSON.
 *
 * @param share of the cores' time, or of the GPUs' if it is about those; null for a cause that
 *     makes busy cores slow
 * @param evidence what was seen, in numbers, with no full stop
 * @param advice a sentence with one thing to try
 */
public record Cause(String name, Double share, String evidence, String advice) {
  public static final double NOTABLE_SHARE = 0.1;
}
