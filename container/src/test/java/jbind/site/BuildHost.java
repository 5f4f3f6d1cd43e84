package jbind.site;

import jbind.testing.Shell;

/** The machine that runs the tests, where the packages are built. */
final class BuildHost {
  /**
   * From the checkout, and each JVM's own. It has the debs of release 1, and in {@code next/} those
   * of release 2.
   */
  private static final String DEBS = "container/target/debs-" + ProcessHandle.current().pid();

  private static boolean built;

  private BuildHost() {}

  /** Builds the debs once, and returns their directory as the clusters see it. */
  static synchronized String debs() {
    if (!built) {
      String make = Guide.commands("Build the packages");
      Shell.plain(Shell.CHECKOUT)
          .run("rm -rf %1$s; export PACKAGES=%1$s\n%2$s".formatted(DEBS, make))
          .ok();
      Shell.plain(Shell.CHECKOUT)
          .run("export PACKAGES=%s/next PACKAGE_RELEASE=2\n%s".formatted(DEBS, make))
          .ok();
      built = true;
    }
    return "/checkout/" + DEBS;
  }

  /** A command that copies the source alone, as a clone would have it, into a new directory. */
  static String copySource(String from, String to) {
    return "mkdir %2$s && tar -C %1$s -c --exclude={.git,target,./build} . | tar -C %2$s -x --no-same-owner\n"
        .formatted(Shell.quote(from), to);
  }
}
