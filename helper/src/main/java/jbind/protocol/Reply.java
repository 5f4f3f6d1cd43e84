package jbind.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jbind.binding.Binding;
import jbind.binding.MapLines;
import jbind.binding.Step;
import jbind.options.MemoryMode;
import jbind.options.Options;
import jbind.placement.Plan;
import jbind.placement.Rank;
import jbind.variables.Exports;

/** What the C client is to do, as records like a request's. docs/architecture.md lists the keys. */
public final class Reply {
  private static final String PROFILE = "profile";

  private final List<String> records = new ArrayList<>();

  /** The launcher's own options if the launch is a {@link Survey}, and otherwise null. */
  private Options surveyed;

  /** Null unless the reply has a plan with CPUs. */
  private Step planned;

  /** Makes {@link #bind} describe the step in place of planning it. */
  public void survey(Options commandLine) {
    surveyed = commandLine;
  }

  public Reply add(String key, String value) {
    // The client reads these only ahead of the ranks.
    boolean forAll = key.startsWith("say") || List.of(PROFILE, "quiet", "no-library").contains(key);
    int firstRank = forAll ? records.indexOf("rank=0") : -1;
    records.add(firstRank < 0 ? records.size() : firstRank, key + "=" + value);
    return this;
  }

  /** A line for the user, which only the step's first node prints. */
  public Reply say(String line) {
    return add("say-first", line);
  }

  /** A line that only {@code verbose} prints. */
  public Reply explain(Options options, String line) {
    return options.verbosity() > 0 ? say(line) : this;
  }

  /** Ends the launch with this status before any task starts. */
  public Reply exit(int status) {
    return add("exit", "" + status);
  }

  /** Sets a variable for every rank, or for the command if there are none. Call before ranks. */
  public Reply set(String name, String value) {
    return add("set", name + "=" + value);
  }

  public Reply unset(List<String> names) {
    for (String name : names) {
      add("unset", name);
    }
    return this;
  }

  /** Has the launcher start {@code prefix}, followed by the last {@code words} of its arguments. */
  public Reply command(List<String> prefix, int words) {
    for (String word : prefix) {
      add("word", word);
    }
    return add("command", "" + words);
  }

  /** Has each rank profiled if the options say so, whether it is bound or not. */
  public Reply profileIfAsked(Options options) {
    if (options.profiles() && !records.contains(PROFILE + "=")) {
      add(PROFILE, "");
      if (planned != null) {
        records.add(records.indexOf(PROFILE + "="), "set=JBIND_HELD=" + planned.held());
      }
    }
    return this;
  }

  /** Starts ranks without binding them. Each is told only its number. */
  public Reply unbound(int ranks) {
    add("unset", "JBIND_ACTIVE").set("JBIND_SIZE", "" + ranks);
    for (int rank = 0; rank < ranks; rank++) {
      add("rank", "" + rank).set("JBIND_RANK", "" + rank);
    }
    return this;
  }

  /** Variables that all ranks share are sent once, since every cached launch reads the reply. */
  public Reply bind(Binding binding) {
    if (surveyed != null) {
      return Survey.answer(this, binding, surveyed);
    }
    report(binding);
    planned = binding.knowsCpus() ? binding.step() : null;
    profileIfAsked(binding.options());
    if (binding.lends()) {
      add("lend", "");
    }
    addRanks(binding);
    return this;
  }

  /**
   * A node has hundreds of ranks, so the variables are worked out once for each run of like ones.
   */
  private void addRanks(Binding binding) {
    List<Rank> ranks = binding.ranks();
    List<Exports> runs = new ArrayList<>();
    boolean[] startsRun = new boolean[ranks.size()];
    for (int i = 0; i < startsRun.length; i++) {
      startsRun[i] = i == 0 || !binding.areAlike(ranks.get(i - 1), ranks.get(i));
      if (startsRun[i]) {
        Exports exports = binding.exports(ranks.get(i));
        exports.toSet().remove(Binding.RANK);
        exports.toSet().remove(Binding.CPUS);
        runs.add(exports);
      }
    }
    if (ranks.size() > 1) {
      records.addAll(records(Exports.takeCommon(runs)));
    }
    boolean knowsCpus = binding.knowsCpus();
    boolean binds = knowsCpus && !binding.isDryRun();
    boolean setsMemory = binds && binding.options().memoryMode() != MemoryMode.LOCAL;
    List<String> ofRun = List.of();
    for (int i = 0, run = 0; i < startsRun.length; i++) {
      String number = Integer.toString(i);
      String cpus = ranks.get(i).cpus().toString();
      records.add("rank=".concat(number));
      if (binds) {
        records.add("cpus=".concat(cpus));
      }
      if (setsMemory) {
        records.add("memory=" + binding.memoryPolicy() + ":" + ranks.get(i).mems());
      }
      records.add(("set=" + Binding.RANK + "=").concat(number));
      if (knowsCpus) {
        records.add(("set=" + Binding.CPUS + "=").concat(cpus));
      }
      ofRun = startsRun[i] ? records(runs.get(run++)) : ofRun;
      records.addAll(ofRun);
    }
  }

  private static List<String> records(Exports exports) {
    Reply changes = new Reply();
    for (Map.Entry<String, String> variable : exports.toSet().entrySet()) {
      changes.records.add("set=" + variable.getKey() + "=" + variable.getValue());
    }
    return changes.unset(exports.toUnset()).records;
  }

  private void report(Binding binding) {
    int verbose = binding.options().verbosity();
    String audience = verbose == 2 ? "say" : "say-first";
    for (String reason : verbose == 2 ? binding.reasons() : List.<String>of()) {
      add("say-node", reason);
    }
    if (verbose > 0) {
      for (Rank rank : binding.knowsCpus() ? binding.ranks() : List.<Rank>of()) {
        add(audience, MapLines.task(rank, verbose == 2));
      }
      for (String note : binding.step().notes()) {
        say(note);
      }
    }
    for (Plan.Warning warning : binding.warnings()) {
      if (verbose > 0 || !warning.routine()) {
        add(audience, "warning: " + warning.text());
      }
    }
  }

  public List<String> records() {
    return records;
  }

  /** Tells the launcher, if there is one, that Java runs and will explain its own failures. */
  public static void announceStart() throws IOException {
    try (OutputStream out = new FileOutputStream(System.getProperty("jbind.reply", "/dev/null"))) {
      out.write("started\0".getBytes(UTF_8));
    }
  }

  /** Hands the reply to the launcher that started this JVM. */
  public void send() throws IOException {
    try (OutputStream out = new FileOutputStream(System.getProperty("jbind.reply"))) {
      out.write((String.join("\0", add("end", "").records) + "\0").getBytes(UTF_8));
    }
  }
}
