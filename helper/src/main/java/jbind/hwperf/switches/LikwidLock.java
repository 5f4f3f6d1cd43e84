package jbind.hwperf.switches;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import jbind.os.Ownership;

/** LIKWID admits the owner of this file, and everyone if the file is missing. */
public record LikwidLock(String file, Ownership was, int grantee) implements Switch {
  static final String KIND = "likwid";

  static LikwidLock read(Host host, String file, int grantee) throws IOException {
    if (!isPlain(host, file)) {
      throw new IOException("LIKWID's lock " + file + " is a symbolic link or not a plain file");
    }
    return new LikwidLock(file, host.ownership(file), grantee);
  }

  static LikwidLock parse(JournalFields entry) {
    return new LikwidLock(entry.text("file"), entry.ownership(), entry.number("grantee"));
  }

  @Override
  public void open(Host host) throws IOException {
    host.own(file, new Ownership(grantee, was.gid(), was.mode()));
  }

  /** In a directory such as /run/lock, the grantee can have removed or replaced the file. */
  @Override
  public void restore(Host host) throws IOException {
    if (!isPlain(host, file)) {
      host.replace(file, "");
    }
    host.own(file, was);
  }

  private static boolean isPlain(Host host, String file) {
    return Files.isRegularFile(host.path(file), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public String name() {
    return file;
  }

  @Override
  public String change() {
    return "owner " + was.uid() + " -> " + Integer.toUnsignedString(grantee);
  }

  @Override
  public JsonObject json() {
    return JournalFields.ofKind(KIND).with("file", file).with(was).with("grantee", grantee).json();
  }
}
