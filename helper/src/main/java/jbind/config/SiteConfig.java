package jbind.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jbind.hwperf.Settings;
import jbind.input.BadInputException;
import jbind.input.Text;
import jbind.linux.Ownership;
import jbind.placement.Options;

/**
 * The site's configuration file. docs/configuration.md describes its keys. Each section is checked
 * when it is asked for, so that a mistake in one leaves the other working.
 */
public final class SiteConfig {
  public static final Path PATH = Path.of("/etc/jbind/jbind.yaml");
  public static final SiteConfig DEFAULTS = new SiteConfig(null);

  private static final int MOST_BYTES = 256 << 10;
  private static final String[] SECTIONS = {"binding", "hwperf"};

  /** Null where there is no file. */
  private final Section top;

  private SiteConfig(Section top) {
    this.top = top;
  }

  /**
   * A missing or empty file gives the defaults, without loading the YAML library.
   *
   * @throws BadInputException if the file is not YAML, unreadable, or writable by others
   */
  public static SiteConfig load(Path file) {
    try {
      long size = Files.size(file);
      if (size == 0) {
        return DEFAULTS;
      }
      if (size > MOST_BYTES || !Files.isRegularFile(file)) {
        throw new BadInputException(file + " must be a plain file of at most 256 KiB");
      }
      refuseIfOthersCanWrite(file);
      return new SiteConfig(Section.read(file));
    } catch (NoSuchFileException e) {
      return DEFAULTS;
    } catch (AccessDeniedException e) {
      throw new BadInputException(file + " cannot be read; make it readable by everyone", e);
    } catch (IOException e) {
      throw new BadInputException(file + " cannot be read: " + e.getMessage(), e);
    }
  }

  /** Whoever can write a file's directory can replace the file. */
  private static void refuseIfOthersCanWrite(Path file) throws IOException {
    Path real = file.toRealPath();
    for (Path path : List.of(real, real.getParent(), file.toAbsolutePath().getParent())) {
      Ownership found = Ownership.of(path);
      boolean sticky = !path.equals(real) && (found.mode() & 01000) != 0;
      boolean writable = !sticky && (found.mode() & 022) != 0;
      // Only root minds the owner: in a user's container, root's files belong to nobody.
      if (writable || (found.uid() != 0 && Ownership.self() == 0)) {
        throw new BadInputException(
            "%s is refused because others can write it; chown root and chmod go-w %s"
                .formatted(file, path));
      }
    }
  }

  /** The default options of every job. */
  public Options bindingOptions() {
    if (top == null) {
      return Options.NONE;
    }
    Section binding = section("binding").allow("options");
    String text = binding.text("options", "");
    try {
      return Options.parse(text, "binding.options");
    } catch (BadInputException e) {
      throw binding.error("options", e.getMessage());
    }
  }

  public Settings hwperf() {
    return top == null ? Settings.DEFAULTS : HwperfKeys.parse(section("hwperf"));
  }

  /** An unknown key at the top is a fault of the section that has the most similar name or key. */
  private Section section(String name) {
    for (String key : top.keys()) {
      if (!List.of(SECTIONS).contains(key) && likelySection(key).equals(name)) {
        throw top.unknown(key, List.of(SECTIONS));
      }
    }
    return top.section(name);
  }

  private static String likelySection(String key) {
    List<String> binding = List.of("binding", "options");
    List<String> all = new ArrayList<>(binding);
    all.add("hwperf");
    all.addAll(List.of(HwperfKeys.KEYS));
    return binding.contains(Text.nearest(key, all)) ? "binding" : "hwperf";
  }
}
