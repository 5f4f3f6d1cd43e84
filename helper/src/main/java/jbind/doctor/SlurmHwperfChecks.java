package jbind.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jbind.doctor.SlurmSite.ScontrolFields;

/** hwperf under Slurm. */
record SlurmHwperfChecks(Path prefix, SlurmSite slurm, ScontrolFields config) {
  /** Returns the scripts that are jbind's; none where hwperf is not set up. */
  List<Path> hooks(Reporter report, boolean hasFeature) throws IOException {
    List<Path> prologs = Hook.PROLOG.among(scripts("Prolog"));
    List<Path> epilogs = Hook.EPILOG.among(scripts("Epilog"));
    boolean runnable = Hook.PROLOG.confirmRunnable(prologs, prefix, report);
    runnable &= Hook.EPILOG.confirmRunnable(epilogs, prefix, report);
    String addProlog = "set Prolog=" + Hook.PROLOG.under(prefix) + ", or call that from yours";
    if (prologs.isEmpty() && (hasFeature || !epilogs.isEmpty())) {
      report.warning("no Prolog is jbind's, so jobs that ask for hwperf get nothing", addProlog);
    } else if (prologs.isEmpty()) {
      report.note("hwperf is not set up");
    } else if (epilogs.isEmpty()) {
      report.error(
          "no Epilog is jbind's, so counters stay open after the job",
          "set Epilog=" + Hook.EPILOG.under(prefix) + ", or call that first from yours");
    } else if (!epilogs.contains(scripts("Epilog").get(0))) {
      report.warning(
          "if " + scripts("Epilog").get(0) + " fails, Slurm skips jbind's epilog",
          "run jbind's first; Slurm runs a glob backwards, so name it zz-jbind");
    } else if (runnable) {
      report.ok(prologs.get(0) + " and " + epilogs.get(0));
    }
    List<Path> both = new ArrayList<>(prologs);
    both.addAll(epilogs);
    return both;
  }

  void flags(Reporter report) {
    if (config.lists("PrologFlags", "Contain")) {
      report.ok("has Contain");
    } else {
      report.warning(
          "without Contain, each hwperf job's nodes must all ask the controller who else is there",
          "add Contain to PrologFlags in slurm.conf");
    }
  }

  void filter(Reporter report) throws IOException {
    Path script = slurm.conf().resolveSibling("job_submit.lua");
    String effect = ", so requests that cannot be granted are not turned away";
    Path shipped = prefix.resolve("share/jbind/slurm");
    if (!config.lists("JobSubmitPlugins", "lua")) {
      report.warning(
          "JobSubmitPlugins lacks lua" + effect,
          "add it, and on the controller link " + script + " to " + shipped + "/job_submit.lua");
    } else if (!Files.exists(script)) {
      report.note("there is no " + script + " here; run jbind doctor on the controller too");
    } else if (Contents.mentions(script, "hwperf.submit") || Contents.mentions(script, "jbind")) {
      report.ok(script + " checks hwperf requests");
    } else {
      report.warning(
          script + " does not call jbind" + effect,
          "call " + shipped + "/jbind_hwperf.lua from it, as the top of that file shows");
    }
  }

  void partitions(Reporter report, ScontrolFields node) throws IOException {
    boolean fine = true;
    for (ScontrolFields partition : slurm.partitions(node)) {
      String name = partition.get("PartitionName");
      String sharing = partition.get("OverSubscribe");
      if (partition.lists("PreemptMode", "SUSPEND") || partition.lists("PreemptMode", "GANG")) {
        fine = false;
        report.error(
            "%s has PreemptMode=%s, so another job can join one that has counters open"
                .formatted(name, partition.get("PreemptMode")),
            "give it another PreemptMode, or take the hwperf feature from its nodes");
      } else if (sharing.startsWith("FORCE") && !sharing.equals("FORCE:1")) {
        fine = false;
        report.warning(
            name + " has OverSubscribe=" + sharing + ", so its jobs are refused hwperf",
            "offer these nodes in a partition without FORCE");
      }
    }
    if (fine) {
      report.ok("none of this node's suspends, gang-schedules or forces sharing");
    }
  }

  /** In the order in which Slurm runs them. A name that matches nothing stands for itself. */
  private List<Path> scripts(String key) throws IOException {
    List<Path> scripts = new ArrayList<>();
    for (String value : config.all(key)) {
      Path pattern = slurm.conf().resolveSibling(value);
      List<Path> matches = new ArrayList<>(Glob.expand(pattern));
      Collections.reverse(matches);
      scripts.addAll(matches.isEmpty() ? List.of(pattern) : matches);
    }
    return scripts;
  }
}
