package jbind.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What docs/hwperf.md tells a Flux site to install, read from the page. */
public final class FluxSetUp {
  private FluxSetUp() {}

  public static String commands() throws IOException {
    return block("sh");
  }

  public static String impConfiguration() throws IOException {
    return block("toml");
  }

  /** The example site's file, with jbind's lines added. */
  public static String systemConfiguration() throws IOException {
    return block("diff").replaceAll("(?m)^[ +]", "");
  }

  private static String block(String language) throws IOException {
    String page = Files.readString(Shell.CHECKOUT.resolve("docs/hwperf.md"));
    String section = page.split("(?m)^## Installing under Flux$", 2)[1].split("(?m)^## ", 2)[0];
    Matcher block = Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$").matcher(section);
    assertTrue(block.find(), "The section has no " + language + " block");
    return block.group(1);
  }
}
