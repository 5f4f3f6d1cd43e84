package jbind.hours;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jbind.testing.Shell;

/** Lines of jobs for tests. */
public final class JobLines {
  /** Lines that version 1 wrote. Sites keep theirs for years, so these must stay as they are. */
  public static final Path VERSION_1 =
      Shell.CHECKOUT.resolve("helper/src/test/resources/jbind/hours/version-1");

  private JobLines() {}

  /** A job that loses 4 of its 8 core-hours and 1 of its 2 GPU-hours, a quarter on this node. */
  public static String job(String user, String host, boolean blamed) {
    return """
    {"jbind_job":1,"user":%s,"program":%1$s,"seconds":3600,"cores":8,"gpus":2,\
    "account":{"useful":0.5,"files":0.375,"idle":0.125,"paging":null},\
    "gpu_account":{"useful":0.5,"gpu-starved":0.5},\
    "nodes":[{"host":%s,"cores":2,"blamed":%s}]}
    """
        .formatted(new JsonPrimitive(user), new JsonPrimitive(host), blamed);
  }

  public static SiteHours read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  static SiteHours read(byte[] bytes) throws IOException {
    return SiteLogs.read(List.of("-"), new ByteArrayInputStream(bytes));
  }

  static SiteHours read(Path path) throws IOException {
    return SiteLogs.read(List.of(path.toString()), null);
  }
}
