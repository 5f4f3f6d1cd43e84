package jbind.topology.read;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The few calls into libhwloc 2. Results come as its XML export, so no struct is mapped. */
public final class Hwloc {
  private static final String LIBRARY = "libhwloc.so.15";
  private static final long INCLUDE_DISALLOWED = 1;
  private static final int KEEP_IMPORTANT = 3;

  private final NativeLibrary library;

  private Hwloc() {
    try {
      library = library(LIBRARY);
    } catch (UnsatisfiedLinkError e) {
      throw new IllegalStateException("cannot load " + LIBRARY + "; install hwloc 2", e);
    }
  }

  static NativeLibrary library(String name) {
    // Without this JNA starts ldconfig, to learn paths that dlopen knows anyway.
    System.getProperties().putIfAbsent("jna.platform.library.path", "");
    return NativeLibrary.getInstance(name);
  }

  /** The whole machine, whatever cgroup this process is in. */
  public static synchronized byte[] discover() {
    // hwloc takes these only from variables. Its x86 back end moves the process to each CPU in
    // turn, its plugins start the vendors' drivers, and the user's variables would change the
    // answer.
    Map<String, String> settings =
        Map.of(
            "HWLOC_COMPONENTS",
            "linux,stop",
            "HWLOC_PLUGINS_PATH",
            "/dev/null",
            "HWLOC_HIDE_ERRORS",
            "3");
    Set<String> names = new HashSet<>(settings.keySet());
    for (String name : System.getenv().keySet()) {
      if (name.startsWith("HWLOC_")) {
        names.add(name);
      }
    }
    Hwloc hwloc = new Hwloc();
    hwloc.setVariables(names, settings);
    try {
      return hwloc.load();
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

  private byte[] load() {
    long[] address = new long[1];
    require("hwloc_topology_init", address);
    Pointer topology = new Pointer(address[0]);
    try {
      int[] length = new int[1];
      require("hwloc_topology_set_flags", topology, INCLUDE_DISALLOWED);
      require("hwloc_topology_set_io_types_filter", topology, KEEP_IMPORTANT);
      require("hwloc_topology_load", topology);
      require("hwloc_topology_export_xmlbuffer", topology, address, length, 0L);
      Pointer buffer = new Pointer(address[0]);
      byte[] xml = buffer.getByteArray(0, length[0]);
      call("hwloc_free_xmlbuffer", topology, buffer);
      return xml;
    } finally {
      call("hwloc_topology_destroy", topology);
    }
  }

  private void require(String function, Object... arguments) {
    if (call(function, arguments) != 0) {
      throw new IllegalStateException(
          "cannot discover this node: " + function + " failed; see what lstopo says");
    }
  }

  private int call(String function, Object... arguments) {
    return library.getFunction(function).invokeInt(arguments);
  }
}
