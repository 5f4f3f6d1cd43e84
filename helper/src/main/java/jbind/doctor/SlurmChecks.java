package jbind.doctor;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import jbind.doctor.SlurmSite.ScontrolFields;
import jbind.hwperf.HookMain;
import jbind.hwperf.slurm.SlurmConf;
import jbind.topology.Node;

/** Runs those of Slurm's checks that apply to what the site has set up, and to this host. */
final class SlurmChecks {
  private final Path prefix;
  private final SlurmSite slurm;
  private final UsedFiles uses;
  private String version = "";
  private ScontrolFields config = ScontrolFields.NONE;
  private Optional<ScontrolFields> node = Optional.empty();

  SlurmChecks(Path prefix, SlurmSite slurm, UsedFiles uses) {
    this.prefix = prefix;
    this.slurm = slurm;
    this.uses = uses;
  }

  void run(Reporter report, Optional<Node> hardware) {
    report.check("slurm", this::ask);
    report.check("slurm plugin", about -> plugin(about, hardware));
    if (!config.values().isEmpty()) {
      report.check("slurm hooks", this::hwperf);
    }
  }

  private void ask(Reporter report) throws IOException {
    version = slurm.version();
    try {
      config = slurm.config();
    } catch (IOException e) {
      report.warning(
          "only the plugin is checked, since " + e.getMessage(),
          "see scontrol ping, or allow a longer --timeout");
      return;
    }
    node = slurm.node();
    report.ok(
        version + node.map(n -> ", as node " + n.get("NodeName")).orElse(", not a compute node"));
  }

  private void plugin(Reporter report, Optional<Node> hardware) throws IOException {
    String named = config.get("PlugStackConfig");
    Path file = slurm.conf().resolveSibling(named.isEmpty() ? "plugstack.conf" : named);
    Optional<SlurmPluginChecks> found =
        SlurmPluginChecks.of(Plugstack.read(file, config.get("PluginDir")));
    if (found.isEmpty()) {
      report.note("binding is not set up: " + file + " does not list jbind");
      return;
    }
    uses.plugins().add(found.get().jbind().file());
    found.get().release(report, List.of(version, node.orElse(ScontrolFields.NONE).get("Version")));
    found.get().company(report);
    if (node.isPresent() && hardware.isPresent()) {
      SlurmPluginChecks.geometry(report, config, node.get(), hardware.get());
    }
  }

  /** The controller and the login nodes need not have the hooks' files. */
  private void hwperf(Reporter report) throws IOException {
    SlurmHwperfChecks checks = new SlurmHwperfChecks(prefix, slurm, config);
    if (node.isEmpty()) {
      report.note("they are checked on compute nodes");
      if (config.lists("JobSubmitPlugins", "lua")) {
        report.check("slurm filter", checks::filter);
      }
      return;
    }
    boolean hasFeature = node.get().lists("ActiveFeatures", "hwperf");
    if (!uses.hooks().addAll(checks.hooks(report, hasFeature))) {
      return;
    }
    report.check(
        "slurm timeout",
        about ->
            TimeoutCheck.slurm(
                about,
                HookMain.hookTimeout(),
                SlurmConf.read(slurm.programs().host(), slurm.conf().toString()),
                config));
    report.check("slurm PrologFlags", checks::flags);
    report.check("slurm filter", checks::filter);
    report.check("slurm feature", about -> feature(about, hasFeature));
    if (hasFeature) {
      report.check("slurm partitions", about -> checks.partitions(about, node.get()));
    }
  }

  private static void feature(Reporter report, boolean hasFeature) {
    if (hasFeature) {
      report.ok("this node has hwperf");
    } else {
      report.warning(
          "this node has the hooks but not the feature, so no hwperf job comes here",
          "if one should, add hwperf to Features on its NodeName line");
    }
  }
}
