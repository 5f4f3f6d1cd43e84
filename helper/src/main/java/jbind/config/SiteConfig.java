package jbind.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import jbind.hwperf.Settings;
import jbind.input.BadInputException;
import jbind.linux.Ownership;

/** The site's configuration file. docs/configuration.md describes its keys. */
public record SiteConfig(Binding binding, Settings hwperf) {
  public static final Path PATH = Path.of("/etc/jbind/jbind.yaml");
  public static final SiteConfig DEFAULTS = new SiteConfig(new Binding(""), Settings.DEFAULTS);

  private static final int MOST_BYTES = 256 << 10;

  /** {@code options} is what a user would give to {@code --jbind}, not yet parsed. */
  public record Binding(String options) {}

  /**
   * A missing or empty file gives the defaults, without loading the YAML library.
   *
   * @throws BadInputException if the file is wrong, unreadable, or writable by others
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
      return parse(Section.read(file));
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

  private static SiteConfig parse(Section top) {
    top.allow("binding", "hwperf");
    Section binding = top.section("binding").allow("options");
    return new SiteConfig(
        new Binding(binding.text("options", "")), HwperfKeys.parse(top.section("hwperf")));
  }
}
