package jbind.site;

import jbind.testing.Manual;

/** The administrator's guide, as the source of the commands that tests run. */
final class Guide {
  private Guide() {}

  /** The shell blocks between this heading and the next, as a script that stops at a failure. */
  static String commands(String heading) {
    return "set -e\n" + blocks(heading, "sh");
  }

  static String blocks(String heading, String language) {
    return Manual.blocks("admin.md", heading, language);
  }
}
