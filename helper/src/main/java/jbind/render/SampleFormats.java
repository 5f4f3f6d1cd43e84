package jbind.render;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParser;
import com.google.gson.JsonSerializer;
import java.util.ArrayList;
import java.util.List;
import jbind.account.Account;
import jbind.base.Amounts;
import jbind.base.Text;
import jbind.watch.Sample;

/** One sample of a watch, as a table or as one line of JSON. */
public final class SampleFormats {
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
          "remote",
          "mpi%",
          "lent",
          "borrowed");
  static final Gson JSON =
      new GsonBuilder()
          .serializeNulls()
          .disableHtmlEscaping()
          .registerTypeAdapter(
              Account.class,
              (JsonSerializer<Account>)
                  (account, type, context) -> JsonParser.parseString(ProfileJson.of(account)))
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .create();

  private SampleFormats() {}

  public static String json(Sample sample) {
    return JSON.toJson(sample);
  }

  public static String table(Sample sample) {
    boolean profiled = sample.ranks().stream().anyMatch(rank -> rank.launch() != null);
    boolean lends = sample.ranks().stream().anyMatch(rank -> rank.lentSeconds() != null);
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    StringBuilder warnings = new StringBuilder();
    for (Sample.RankSample rank : sample.ranks()) {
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
              remote(rank),
              whole(rank.mpiPercent()),
              coreTime(rank.lentSeconds()),
              coreTime(rank.borrowedSeconds())));
      for (String warning : rank.warnings()) {
        warnings.append("rank " + rank.rank() + " (pid " + rank.pid() + ") " + warning + "\n");
      }
    }
    int columns = lends ? HEADINGS.size() : HEADINGS.indexOf(profiled ? "lent" : "mpi%");
    rows.replaceAll(row -> row.subList(0, columns));
    return Columns.align(rows)
        + figures(sample)
        + " at "
        + sample.time()
        + "\n"
        + causes(sample)
        + warnings;
  }

  private static String causes(Sample sample) {
    StringBuilder text = new StringBuilder();
    sample
        .accounts()
        .forEach(
            (launch, account) -> {
              text.append(
                  Text.oneLine(launch)
                      + ": lately "
                      + Amounts.percent(account.useful())
                      + " of the time on this node was useful work\n");
              AccountLines.of(account).forEach(line -> text.append("  " + line + "\n"));
            });
    return text.toString();
  }

  /** Ranks that wait in MPI spin, so their CPU use is no load balance. */
  private static String figures(Sample sample) {
    if (sample.efficiency().isKnown()) {
      return ProfileFormats.efficiency(sample.efficiency(), "");
    }
    String evenness = sample.balance() == null ? "-" : whole(100 * sample.balance()) + "%";
    return "evenness of CPU use " + evenness + " (mean over maximum)";
  }

  private static String coreTime(Double seconds) {
    return seconds == null ? "-" : Amounts.seconds(seconds).replace(" ", "");
  }

  private static String remote(Sample.RankSample rank) {
    Long remote = rank.remoteMemoryBytes();
    return remote == null
        ? "-"
        : (remote >> 20) + " MiB, " + whole(100.0 * remote / rank.memoryBytes()) + "%";
  }

  private static String whole(Double value) {
    return value == null ? "-" : "" + Math.round(value);
  }
}
