package jbind.testing;

/** What docs/hwperf.md tells a Flux site to install, read from the page. */
public final class FluxSetUp {
  private FluxSetUp() {}

  public static String commands() {
    return block("sh");
  }

  public static String impConfiguration() {
    return block("toml");
  }

  /** The example site's file, with jbind's lines added. */
  public static String systemConfiguration() {
    return block("diff").replaceAll("(?m)^[ +]", "");
  }

  private static String block(String language) {
    return Manual.blocks("hwperf.md", "Installing under Flux", language);
  }
}
