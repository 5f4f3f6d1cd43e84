package jbind.topology.read;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.base.Text;
import jbind.topology.Gpu;
import jbind.topology.Node;

/** Every way to get a {@link Node}. A mistake in the input is a {@link BadInputException}. */
public final class Topologies {
  private Topologies() {}

  /** The whole node that this runs on, even from inside a job's cgroup. */
  public static Node thisNode() {
    try {
      return new Drivers(Path.of("/"), new Inventory(Hwloc.discover())).node();
    } catch (BadInputException e) {
      throw new IllegalStateException("cannot use this node's topology: " + e.getMessage(), e);
    }
  }

  public static List<String> examples() {
    return Examples.NAMES;
  }

  /** An example's name, else a file, else a synthetic description. */
  public static Node named(String spec) {
    String name = spec.strip().toLowerCase(Locale.ROOT);
    if (Examples.NAMES.contains(name)) {
      return Examples.named(name);
    }
    for (String path : List.of(spec, spec.strip())) {
      if (exists(path)) {
        return file(Path.of(path));
      }
    }
    if (name.contains("/") || name.endsWith(".xml")) {
      throw new BadInputException(missing(spec));
    }
    if (Synthetic.resembles(name)) {
      return synthetic(spec);
    }
    throw new BadInputException(
        "the topology "
            + Text.quote(spec)
            + " is not a file, a synthetic description or an example; the examples are "
            + String.join(", ", Examples.NAMES));
  }

  /** Reads a file, or a pipe, of hwloc XML. */
  public static Node file(Path file) {
    if (!Files.exists(file)) {
      throw new BadInputException(missing(file.toString()));
    }
    // Unbuffered, readNBytes would seek, which a pipe refuses.
    try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()))) {
      return xml(in.readNBytes(Limits.FILE_BYTES + 1), file.toString());
    } catch (IOException e) {
      throw new BadInputException("cannot read the topology file " + e.getMessage(), e);
    }
  }

  /** Reads hwloc XML of version 1, 2 or 3; {@code source} names it in errors. */
  public static Node xml(byte[] xml, String source) {
    try {
      if (xml.length > Limits.FILE_BYTES) {
        throw new BadInputException("it is larger than " + (Limits.FILE_BYTES >> 20) + " MiB");
      }
      return read(xml);
    } catch (BadInputException e) {
      throw new BadInputException(
          source
              + " is not a usable hwloc topology: "
              + e.getMessage()
              + "; save one with 'lstopo node.xml'",
          e);
    }
  }

  private static Node synthetic(String description) {
    try {
      return read(Synthetic.expand(description));
    } catch (BadInputException e) {
      throw new BadInputException(
          "bad synthetic topology "
              + Text.quote(description)
              + ": "
              + e.getMessage()
              + "; write it like 'package:2 numa:2 core:8 pu:2'",
          e);
    }
  }

  private static Node read(byte[] xml) {
    Inventory inventory = new Inventory(xml);
    NodeBuilder builder = new NodeBuilder(inventory, SystemFiles.NONE);
    List<Gpu> gpus = ListedGpus.of(inventory, builder);
    return builder.build(
        CpuKinds.slowCpus(inventory), gpus, Matrices.links(inventory, gpus), false);
  }

  private static boolean exists(String path) {
    try {
      return !path.isEmpty() && Files.exists(Path.of(path));
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static String missing(String file) {
    return "the topology file " + file + " does not exist; save one with 'lstopo node.xml'";
  }
}
