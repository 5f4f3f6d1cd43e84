package jbind.cli;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import jbind.input.BadInputException;
import jbind.input.Text;
import jbind.observe.Sample;
import jbind.observe.Watch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "watch", description = "Show live what this node's bound ranks are doing.")
final class WatchCommand implements Callable<Integer> {
  enum Format {
    TABLE,
    JSON
  }

  private static final String CLEAR_SCREEN = "\033[H\033[2J";
  private static final List<String> HEADINGS =
      List.of(
          "job",
          "rank",
          "pid",
          "command",
          "cpus",
          "cpu%",
          "threads/cpus",
          "runnable",
          "invol/s",
          "remote");

  @Option(
      names = "--job",
      paramLabel = "ID",
      description = "Only this Slurm job or step, or Flux job.")
  String job = "";

  @Option(names = "--once", description = "Watch for one interval, print, and end.")
  boolean once;

  @Option(names = "--interval", paramLabel = "SECONDS", description = "Between samples. Default 1.")
  double interval = 1;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default) or json, one line a sample.")
  Format format = Format.TABLE;

  @Override
  public Integer call() throws InterruptedException, IOException {
    if (!(interval >= 0.1 && interval <= 86_400)) {
      throw new BadInputException("--interval must be from 0.1 to 86400 seconds");
    }
    PrintStream out = System.out;
    Gson json =
        new GsonBuilder()
            .serializeNulls()
            .disableHtmlEscaping()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .create();
    boolean terminal = Files.readSymbolicLink(Path.of("/proc/self/fd/1")).startsWith("/dev/pts");
    Watch watch = new Watch(Path.of("/proc"), job.strip());
    watch.sample(interval, false);
    long before = System.nanoTime();
    boolean waiting = false;
    do {
      Thread.sleep(Math.max(50, Math.round(1000 * interval - (System.nanoTime() - before) / 1e6)));
      long now = System.nanoTime();
      Sample sample = watch.sample((now - before) / 1e9, once);
      before = now;
      if (format == Format.JSON) {
        out.println(json.toJson(sample));
      } else if (!waiting || !sample.ranks().isEmpty()) {
        out.print((terminal && !once ? CLEAR_SCREEN : "") + table(sample) + (once ? "" : "\n"));
      }
      waiting = sample.ranks().isEmpty();
      // checkError flushes, and tells when a reader such as head has gone.
    } while (!out.checkError() && !once);
    return 0;
  }

  private String table(Sample sample) {
    if (sample.ranks().isEmpty()) {
      String whose = job.isBlank() ? "" : " of job " + Text.quote(job);
      return (once ? "no" : "waiting for") + " bound ranks" + whose + " on this node\n";
    }
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    StringBuilder warnings = new StringBuilder();
    for (Sample.Rank rank : sample.ranks()) {
      rows.add(
          List.of(
              rank.job().isEmpty() ? "-" : rank.job(),
              "" + rank.rank(),
              "" + rank.pid(),
              rank.command(),
              rank.mask(),
              whole(rank.cpuPercent()),
              rank.threads() + "/" + rank.cpuCount(),
              "" + rank.runnable(),
              whole(rank.involuntarySwitchesPerSecond()),
              remote(rank)));
      for (String warning : rank.warnings()) {
        warnings.append("rank " + rank.rank() + " (pid " + rank.pid() + ") " + warning + "\n");
      }
    }
    String balance = sample.balance() == null ? "-" : whole(100 * sample.balance()) + "%";
    return Columns.align(rows)
        + "load balance "
        + balance
        + " (mean over maximum) at "
        + sample.time()
        + "\n"
        + warnings;
  }

  private static String remote(Sample.Rank rank) {
    Long remote = rank.remoteMemoryBytes();
    return remote == null
        ? "-"
        : (remote >> 20) + " MiB, " + whole(100.0 * remote / rank.memoryBytes()) + "%";
  }

  private static String whole(Double value) {
    return value == null ? "-" : "" + Math.round(value);
  }
}
