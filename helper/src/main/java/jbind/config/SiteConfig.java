package jbind.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.os.Ownership;

/**
 * The site's configuration file. docs/configuration.md describes its keys. Each section is checked
 * when it is asked for, so that a mistake in one leaves the other working.
 */
public final class SiteConfig {
  public static final Path PATH = Path.of("/etc/jbind/jbind.yaml");
  public static final SiteConfig DEFAULTS = new SiteConfig(Section.EMPTY);

  private static final int MOST_BYTES = 256 << 10;
  private static final List<String> SECTIONS = List.of("binding", "profiling", "hwperf");
  private static final String[] BINDING_KEYS = {"options", "partitions"};
  private static final String[] PROFILING_KEYS = {"partitions", "library", "summaries"};
  private static final String[] HWPERF_KEYS = {
    "perf_event_paranoid",
    "likwid_lock",
    "intel_gpu",
    "sysctls",
    "nvidia",
    "nvidia_services",
    "nvidia_after_reload",
    "monitoring",
    "counter_holders",
    "command_timeout",
    "hook_timeout"
  };

  private final Section top;

  private SiteConfig(Section top) {
    this.top = top;
  }

  /**
   * A missing or empty file gives the defaults.
   *
   * @throws BadInputException if the file is not YAML, unreadable, or writable by others
   */
  public static SiteConfig load(Path file) {
    return read(file, true);
  }

  /** Reads the file now. If that fails, the error is thrown each time the result is asked for. */
  public static Supplier<SiteConfig> loadOnce(Path file) {
    try {
      SiteConfig config = load(file);
      return () -> config;
    } catch (BadInputException e) {
      return () -> {
        throw e;
      };
    }
  }

  /** A file that is not yet in place must exist, and may belong to anyone. */
  public static SiteConfig loadDraft(Path file) {
    if (!Files.exists(file)) {
      throw new BadInputException(file + " does not exist");
    }
    return read(file, false);
  }

  private static SiteConfig read(Path file, boolean trusted) {
    try {
      long size = Files.size(file);
      if (size == 0) {
        return DEFAULTS;
      }
      if (size > MOST_BYTES || !Files.isRegularFile(file)) {
        throw new BadInputException(file + " must be a plain file of at most 256 KiB");
      }
      if (trusted) {
        refuseIfOthersCanWrite(file);
      }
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

  /** Throws {@link BadInputException} if the section has a key that it should not. */
  public Section binding() {
    return section("binding").allow(BINDING_KEYS);
  }

  /** Throws {@link BadInputException} if the section has a key that it should not. */
  public Section profiling() {
    return section("profiling").allow(PROFILING_KEYS);
  }

  /** Throws {@link BadInputException} if the section has a key that it should not. */
  public Section hwperf() {
    return section("hwperf").allow(HWPERF_KEYS);
  }

  /** An unknown key at the top is a fault of the section that has the most similar name or key. */
  private Section section(String name) {
    for (String key : top.keys()) {
      if (!SECTIONS.contains(key) && likelySection(key).equals(name)) {
        throw top.unknown(key, SECTIONS);
      }
    }
    return top.section(name);
  }

  private static String likelySection(String key) {
    List<String> all = new ArrayList<>(SECTIONS);
    all.addAll(List.of(BINDING_KEYS));
    all.addAll(List.of(HWPERF_KEYS));
    all.addAll(List.of(PROFILING_KEYS));
    String nearest = Text.nearest(key, all);
    return nearest.equals("hwperf") || List.of(HWPERF_KEYS).contains(nearest)
        ? "hwperf"
        : "binding";
  }
}
