package jbind.hours;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import jbind.base.BadInputException;

/** Finds the jobs' lines in files, folders and standard input, and adds them up. */
public final class SiteLogs {
  private static final Pattern TAG = Pattern.compile("jbind-job(\\[\\d+])?");

  private final SiteHours site = new SiteHours();
  private final BoundedLines lines = new BoundedLines();

  private SiteLogs() {}

  /** The path {@code -} stands for {@code standardInput}. */
  public static SiteHours read(List<String> paths, InputStream standardInput) throws IOException {
    SiteLogs logs = new SiteLogs();
    for (String name : paths) {
      Path path = Path.of(name);
      if (name.equals("-")) {
        logs.readLines("standard input", standardInput);
      } else if (!Files.isReadable(path)) {
        throw new BadInputException("cannot read " + name + ": check its name and permissions");
      } else if (Files.isDirectory(path)) {
        logs.readFolder(path);
      } else {
        logs.readFile(path);
      }
    }
    return logs.site;
  }

  /** Users write here, and a pipe or a link to a device would never end. */
  private void readFolder(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{jsonl,jsonl.gz}")) {
      for (Path file : files) {
        if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
          readFile(file, NOFOLLOW_LINKS);
        } else {
          site.badFiles.add(file + ": it is not a regular file");
        }
      }
    }
  }

  private void readFile(Path file, OpenOption... options) {
    String name = file.toString();
    try (InputStream bytes = Files.newInputStream(file, options);
        InputStream in = name.endsWith(".gz") ? new GZIPInputStream(bytes, 1 << 13) : bytes) {
      readLines(name, in);
    } catch (IOException e) {
      site.badFiles.add(name + ": it is damaged or may not be read");
    }
  }

  private void readLines(String source, InputStream in) throws IOException {
    boolean holdsOnlyJobs = source.endsWith(".jsonl") || source.endsWith(".jsonl.gz");
    lines.start(in);
    long number = 0;
    for (String line = lines.next(); line != null; line = lines.next()) {
      number++;
      String json = line.startsWith("{") ? line : afterOwnTag(line);
      if (json != null || (holdsOnlyJobs && !line.isEmpty())) {
        try {
          lines.requireIntact();
          site.add(JobLineParser.parse(json == null ? line : json));
        } catch (BadLineException e) {
          site.badLines.add(source + ":" + number + ": " + e.getMessage());
        }
      }
    }
  }

  /** Null for another program's line. Only the first tag counts, since messages quote anything. */
  private static String afterOwnTag(String line) {
    int colon = line.indexOf(": ");
    if (colon < 0) {
      return null;
    }
    String tag = line.substring(line.lastIndexOf(' ', colon) + 1, colon);
    return TAG.matcher(tag).matches() ? line.substring(colon + 2) : null;
  }
}
