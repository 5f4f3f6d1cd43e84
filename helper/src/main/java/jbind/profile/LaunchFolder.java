package jbind.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jbind.os.Ownership;

/** The folder in which each node of a launch saves its figures. rank/node_file.h has its layout. */
public final class LaunchFolder {
  private static final long LATE_START_NS = 2_000_000_000L;
  private static final long POLL_MS = 50;
  private static final long ABANDONED_MS = 30 * 86_400_000L;

  private final File folder;
  private final File running;
  private final File taken;

  public LaunchFolder(Path path) {
    folder = path.toFile();
    running = new File(folder, "running");
    taken = new File(path + "." + System.nanoTime());
  }

  /** Adds all nodes' ranks. False if another node has started meanwhile, and will be the last. */
  public boolean addTo(Tally tally) throws InterruptedException {
    List<File> ended = list(folder);
    if (ranksIn(ended) < tally.size()) {
      if (anotherNodeStarts()) {
        return false;
      }
      ended = list(folder);
    }
    read(ended, tally);
    read(list(running), tally);
    return true;
  }

  /**
   * The folders of all the user's launches that run or were killed, as rank/node_file.c places
   * them.
   */
  public static List<LaunchFolder> all(Map<String, String> variables, long uid) {
    List<String> places = new ArrayList<>(List.of("/tmp/jbind-profiles"));
    for (String place :
        List.of(
            "JBIND_PROFILE_DIR/profiles",
            "XDG_CACHE_HOME/jbind/profiles",
            "HOME/.cache/jbind/profiles")) {
      String base = variables.getOrDefault(place.substring(0, place.indexOf('/')), "");
      if (!base.isEmpty()) {
        places.add(base + place.substring(place.indexOf('/')));
      }
    }
    Set<File> folders = new LinkedHashSet<>();
    for (String place : places) {
      File launches = new File(place + "-" + uid);
      folders.addAll(isOwnedBy(launches, uid) ? list(launches) : List.of());
    }
    List<LaunchFolder> all = new ArrayList<>();
    for (File folder : folders) {
      all.add(new LaunchFolder(folder.toPath()));
    }
    return all;
  }

  private static boolean isOwnedBy(File folder, long uid) {
    try {
      return Ownership.of(folder.toPath()).uid() == uid;
    } catch (IOException e) {
      return false;
    }
  }

  /** Adds the nodes as they stand now. With {@code justOne}, it adds enough to tell the job. */
  public void peek(Tally tally, boolean justOne) {
    List<File> files = new ArrayList<>(list(running));
    files.addAll(list(folder));
    read(justOne && !files.isEmpty() ? files.subList(0, 1) : files, tally);
  }

  /** Several nodes may each believe that they are the last, but only one can take the folder. */
  public boolean take() {
    return folder.renameTo(taken);
  }

  /** Removes the folder that was taken, and those that killed launches left long ago. */
  public void remove() {
    removeTree(taken);
    for (File other : list(folder.getParentFile())) {
      long changed = other.lastModified();
      if (changed > 0 && System.currentTimeMillis() - changed > ABANDONED_MS) {
        removeTree(other);
      }
    }
  }

  /** The names tell it, so that a node that is not the last after all opens no file. */
  private static long ranksIn(List<File> files) {
    long ranks = 0;
    for (File file : files) {
      String name = file.getName();
      try {
        ranks += Integer.parseInt(name.substring(name.lastIndexOf('.') + 1));
      } catch (NumberFormatException e) {
        // It is no file of a node that has ended.
      }
    }
    return ranks;
  }

  /** The ranks of one node can end before those of another have started. */
  private boolean anotherNodeStarts() throws InterruptedException {
    for (long start = System.nanoTime(); System.nanoTime() - start < LATE_START_NS; ) {
      Thread.sleep(POLL_MS);
      // Unlike a listing, a removal is never answered from what NFS has cached.
      if ((!running.delete() && running.exists()) || !folder.exists()) {
        return true;
      }
    }
    return false;
  }

  private static void read(List<File> files, Tally tally) {
    for (File file : files) {
      try (InputStream in = new FileInputStream(file)) {
        tally.addLines(new String(in.readAllBytes(), UTF_8));
      } catch (IOException e) {
        // The summary says how many ranks it covers.
      }
    }
  }

  private static void removeTree(File file) {
    if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
      for (File inner : list(file)) {
        removeTree(inner);
      }
      file.delete();
    }
  }

  private static List<File> list(File directory) {
    File[] files = directory.listFiles();
    return files == null ? List.of() : List.of(files);
  }
}
