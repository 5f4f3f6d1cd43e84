package jbind.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.render.SampleFormats;
import jbind.watch.Sample;
import jbind.watch.Watch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "watch", description = "Show live what this node's bound ranks are doing.")
final class WatchCommand implements Callable<Integer> {
  enum WatchFormat {
    TABLE,
    JSON
  }

  private static final String CLEAR_SCREEN = "\033[H\033[2J";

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
  WatchFormat format = WatchFormat.TABLE;

  @Override
  public Integer call() throws InterruptedException, IOException {
    if (!(interval >= 0.1 && interval <= 86_400)) {
      throw new BadInputException("--interval must be from 0.1 to 86400 seconds");
    }
    PrintStream out = System.out;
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
      if (format == WatchFormat.JSON) {
        out.println(SampleFormats.json(sample));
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
    return SampleFormats.table(sample);
  }
}
