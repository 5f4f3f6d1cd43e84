package jbind.protocol;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.variables.Inherited;

/** mpibind's options and variables, as jbind's. A shim sends them only if its site says so. */
public final class Mpibind {
  private Mpibind() {}

  /** mpibind pins OpenMP threads unless it is told not to. */
  public static String options(String text) {
    StringJoiner items = new StringJoiner(",").add("omp:pin");
    for (String item : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      String[] parts = item.split(":", 2);
      String value = parts.length > 1 ? parts[1].strip() : "";
      items.add(
          switch (parts[0].strip()) {
            case "gpu" -> "gpu_optim:" + value;
            case "visdevs" -> "visible_devices";
            case "debug", "vv" -> "verbose:2";
            case "v", "verbose" -> value.matches("[3-9]") ? "verbose:2" : item;
            case "h" -> "help";
            case "master" -> "";
            default -> item;
          });
    }
    return items.toString();
  }

  /** JBIND_RESTRICT, where it is set, wins. */
  public static void adoptVariables(Request request) {
    Inherited job = request.inherited();
    String list =
        request.has("restrict-file")
            ? firstList(request.get("restrict-file"))
            : job.get("MPIBIND_RESTRICT");
    if (!list.isEmpty() && job.get("JBIND_RESTRICT").isEmpty()) {
      request.setVariable("JBIND_RESTRICT", list);
      request.setVariable("JBIND_RESTRICT_TYPE", job.get("MPIBIND_RESTRICT_TYPE"));
    }
  }

  private static String firstList(String file) {
    String mistake =
        "MPIBIND_RESTRICT must be a list such as 0-3,8, or a file with one; not " + file;
    if (!Files.isRegularFile(Path.of(file))) {
      throw new BadInputException(mistake);
    }
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(Limits.FILE_BYTES), StandardCharsets.UTF_8)
          .lines()
          .map(String::strip)
          .filter(line -> line.matches("[0-9][-0-9, ]*"))
          .findFirst()
          .orElseThrow(() -> new BadInputException(mistake));
    } catch (IOException e) {
      throw new BadInputException(mistake, e);
    }
  }
}
