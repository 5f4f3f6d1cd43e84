package jbind.staging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jbind.SummaryMain;
import jbind.cli.Jbind;
import jbind.config.SiteConfig;
import jbind.helper.Helper;
import jbind.profile.LaunchFolder;
import jbind.site.SiteDefaults;
import jbind.topology.Snapshot;
import jbind.topology.read.Topologies;

/** Goes through the usual paths once, so that make-archive learns which classes they load. */
public final class Rehearsal {
  private Rehearsal() {}

  /** Takes a scratch directory. */
  public static void main(String[] args)
      throws IOException, InterruptedException, ClassNotFoundException {
    // A main class that is not in the archive makes every start open the jar.
    Class.forName("jbind.Main");
    Path request = Path.of(args[0], "request");
    System.setProperty("jbind.request", request.toString());
    System.setProperty("jbind.reply", "/dev/null");
    String snapshot = "snapshot=\n\n" + Snapshot.write(Topologies.named("mi250x"));
    for (String launcher : List.of("slurm", "exec")) {
      for (String ranks : List.of("1", "2", "12", "128")) {
        List<String> records =
            List.of(
                snapshot,
                "launcher=" + launcher,
                "ranks=" + ranks,
                "cpus=0-127",
                "env=SLURM_STEP_GPUS=0,1",
                ranks.equals("1") ? "options=verbose" : "options=verbose:2,nic,mem:bind");
        Files.writeString(request, String.join("\0", records));
        Helper.serve();
      }
    }
    for (String map : List.of("order:gpu,equal,spare:1,nics:hsi*", "cores:4/1", "cpus:0-7/8-15")) {
      Files.writeString(
          request,
          String.join("\0", snapshot, "launcher=exec", "ranks=2", "cpus=0-127", "options=" + map));
      Helper.serve();
    }
    Files.writeString(request, "cpus=" + Topologies.thisNode().cpus());
    Jbind.execute("plan", "--ranks", "1,2", "--format", "json");
    Jbind.execute("plan", "--ranks", "2", "--topology", "package:2 core:2 pu:2");
    Jbind.execute("run", "-n", "2", "true");
    Jbind.execute("hwperf", "status");
    Jbind.execute("hwperf", "prolog", "--dry-run");
    SiteDefaults.read(
        SiteConfig.load(
            Files.writeString(Path.of(args[0], "jbind.yaml"), "binding: {options: on}")));
    summarise(Path.of(args[0]));
  }

  /** A launch on two nodes, of which this one is the last. Its ranks lose time in several ways. */
  private static void summarise(Path scratch) throws IOException, InterruptedException {
    String lines =
        """
        {'job_of':'slurm-1.0','command':'a%20b','SLURM_JOB_ID':'1','JBIND_JOB':'slurm 1'}
        {'node':'n','version':1,'launch':'a','ranks':1,'cpus':2,'missing':'','width_ns':999999999,\
        'columns':'CLOCK','rank_columns':'PRESENT SPAN MPI SEEN RUN','samples':'9000000 ',\
        'glance_step_ns':9,'glances':'1 1 1 ','memory_bytes':9}
        {'rank':0,'size':2,'host':'n','cores':'0-1','elapsed_ns':9,'span_ns':8,'mpi_ns':3,'lends':true,'has_ended':true,\
        'domains':'0','domain_bytes':'0 9 ','samples':'9000000 9000000 0 9000000 9000000 '}
        """
            .replace('\'', '"');
    Path folder = Files.createDirectories(scratch.resolve("launches/launch"));
    Files.writeString(folder.resolve("n.0.1"), lines);
    Files.writeString(
        folder.resolve("m.1.1"), lines.replace(":0,", ":1,").replace(" 0 ", " 8000000 "));
    Path file = Files.writeString(scratch.resolve("summary.json"), "");
    Map<String, String> variables =
        Map.of("JBIND_PROFILE_SUMMARY", "" + file, "HOME", "" + scratch);
    SummaryMain.summarise(lines, new LaunchFolder(folder), variables, System.err);
    SummaryMain.summarise(lines.replace("slurm-1.0", "job"), null, variables, System.err);
    SummaryMain.summarise(lines.replace("SLURM", "NO"), null, variables, System.err);
  }
}
