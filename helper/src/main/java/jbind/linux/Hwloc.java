package jbind.linux;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The few calls into libhwloc 2. Results come as its XML export, so no struct is mapped. */
public final class Hwloc {
  private static final String LIBRARY = "libhwloc.so.15";
  private static final long INCLUDE_DISALLOWED = 1;
  private static final int KEEP_IMPORTANT = 3;

  private final NativeLibrary library;

  private Hwloc() {
    // Without this JNA starts ldconfig, to learn paths that dlopen knows anyway.
    System.getProperties().putIfAbsent("jna.platform.library.path", "");
    try {
      library = NativeLibrary.getInstance(LIBRARY);
    } catch (UnsatisfiedLinkError e) {
      throw new IllegalStateException("cannot load " + LIBRARY + "; install hwloc 2", e);
    }
  }

  /** The whole machine whose sys and proc are under {@code root}, whatever cgroup we are in. */
  public static byte[] discover(Path root) {
    // The x86 back end moves the process to each CPU in turn, and the vendors' start their drivers.
    Optional<byte[]> xml =
        export(Map.of("HWLOC_COMPONENTS", "linux,stop", "HWLOC_FSROOT", root.toString()), null);
    if (xml.isEmpty()) {
      throw new IllegalStateException("hwloc cannot read this node; check that /sys is mounted");
    }
    return xml.get();
  }

  /** Empty if hwloc refuses the description. It may also abort on one, so check it first. */
  public static Optional<byte[]> expand(String synthetic) {
    return export(Map.of(), synthetic);
  }

  /** hwloc takes these settings only from variables; the user's own would change the answer. */
  private static synchronized Optional<byte[]> export(Map<String, String> extra, String synthetic) {
    Map<String, String> settings = new HashMap<>(extra);
    settings.put("HWLOC_PLUGINS_PATH", "/dev/null");
    settings.put("HWLOC_LIBXML", "0");
    settings.put("HWLOC_HIDE_ERRORS", "3");
    Set<String> names = new HashSet<>(settings.keySet());
    for (String name : System.getenv().keySet()) {
      if (name.startsWith("HWLOC_")) {
        names.add(name);
      }
    }
    Hwloc hwloc = new Hwloc();
    hwloc.setVariables(names, settings);
    try {
      return hwloc.load(synthetic);
    } finally {
      hwloc.setVariables(names, System.getenv());
    }
  }

  private void setVariables(Set<String> names, Map<String, String> values) {
    for (String name : names) {
      if (values.containsKey(name)) {
        call("setenv", name, values.get(name), 1);
      } else {
        call("unsetenv", name);
      }
    }
  }

  private Optional<byte[]> load(String synthetic) {
    long[] address = new long[1];
    if (!call("hwloc_topology_init", address)) {
      return Optional.empty();
    }
    Pointer topology = new Pointer(address[0]);
    try {
      int[] length = new int[1];
      boolean exported =
          (synthetic == null || call("hwloc_topology_set_synthetic", topology, synthetic))
              && call("hwloc_topology_set_flags", topology, INCLUDE_DISALLOWED)
              && call("hwloc_topology_set_io_types_filter", topology, KEEP_IMPORTANT)
              && call("hwloc_topology_load", topology)
              && call("hwloc_topology_export_xmlbuffer", topology, address, length, 0L);
      if (!exported) {
        return Optional.empty();
      }
      Pointer buffer = new Pointer(address[0]);
      byte[] xml = buffer.getByteArray(0, length[0]);
      call("hwloc_free_xmlbuffer", topology, buffer);
      return Optional.of(xml);
    } finally {
      call("hwloc_topology_destroy", topology);
    }
  }

  private boolean call(String function, Object... arguments) {
    return library.getFunction(function).invokeInt(arguments) == 0;
  }
}
