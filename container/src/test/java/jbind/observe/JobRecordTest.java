package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import jbind.testing.Manual;
import jbind.testing.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whole jobs, their records, and the lines that they send to the site. */
class JobRecordTest extends RecordedJobs {
  private static final String CONFIG = "/etc/jbind/jbind.yaml";

  @BeforeEach
  @AfterEach
  void forgetTheSite() {
    CLUSTER.root("rm -rf /var/log/jbind " + CONFIG).ok();
  }

  private static JsonObject last(Result result) {
    return JsonParser.parseString(result.lines().get(result.lines().size() - 1)).getAsJsonObject();
  }

  @Test
  void aScriptWithoutSrunIsHeldAgainstWhatItWasGiven() {
    Result job =
        run(
            """
            export SECRET=swordfish
            id=$(submit --jbind=profile -N2 --exclusive -t 60 --wrap 'timeout 3 sha1sum /dev/zero; true'); finish $id
            cat log; stat -c %a ~/.local/state/jbind ~/.local/state/jbind/*; grep -rc swordfish ~/.local/state/jbind || true
            for format in table csv html; do jbind report $id --format $format | grep -c sha1sum; done
            jbind report | tail -n 1; jbind report $id --format json""");
    assertHas(
        "\\Ajbind: job \\d+: .*% unused: .* Ask for --nodes=1 --ntasks=1 --cpus-per-task=1 --time=0:05:00",
        job);
    assertHas(
        "\n700\n600\n\\S+:0\n1\n1\n\\d\n\\d+ .* completed .* unused +sha1sum /dev/zero\n", job);
    JsonObject facts = last(job).getAsJsonObject("job");
    assertEquals(
        "user1 2 3600",
        facts.get("user").getAsString()
            + " "
            + facts.get("nodes")
            + " "
            + facts.get("time_limit_seconds"));
    assertEquals(
        CLUSTER.user("echo $((2 * $(lscpu -p=core | grep -v '#' | sort -u | wc -l)))").text(),
        "" + facts.get("cores"));
  }

  @Test
  void twoHundredStepsPrintOneSummaryAndKeepTheirPlansAndTheirFile() {
    Result job =
        run(
            """
            export JBIND_PROFILE_SUMMARY=s.json
            id=$(submit --jbind=profile -N2 -n2 --wrap 'for step in $(seq 199); do srun -N1 -n1 true; done; srun /bin/true last; exit 3')
            finish $id; grep -c 'jbind: [a-z]' log; grep -o 'The job f.*steps' log; grep -o '^{"size":2,' s.json
            find ~/.local/state/jbind -type f -size -1025k | wc -l; jbind report $id --format json""");
    assertEquals(
        List.of("1", "The job failed with status 3, with 200 steps", "{\"size\":2,", "1"),
        job.lines().subList(0, 4));
    JsonObject first = last(job).getAsJsonArray("steps").get(0).getAsJsonObject();
    assertTrue(
        first.get("plan").toString().matches(".*\"rank\":0,\"host\":\"n.\",\"cpus\":\"\\d.*"),
        first::toString);
    assertEquals(
        "/bin/true last",
        last(job).getAsJsonArray("steps").get(199).getAsJsonObject().get("command").getAsString());
  }

  @Test
  void eachTaskOfAnArrayHasARecordAndTwoCanBeCompared() {
    assertHas(
        "\\Ajob .*\n\\d+_[12] .*\n\\d+_[12] [^\n]*\njob +\\d+_1 +\\d+_2\n.*ranks +1 +2\n.*time .* times\\)",
        run(
            """
            id=$(submit --jbind=profile --array 1-2 -n2 -N1 --wrap 'srun -n $SLURM_ARRAY_TASK_ID true'); finish $id
            jbind report $id; jbind report ${id}_1 ${id}_2"""));
  }

  @Test
  void sallocAndALoneSrunHaveRecordsToo() {
    assertHas(
        "\\Ajbind: job \\d+: .*with 2 steps.*\njbind: profile of 1 rank.*\njob .* completed .*echo lone\n.* completed ",
        run(
            """
            salloc -Q --jbind=profile -N2 sh -c 'srun true; srun true' 2>&1
            srun --jbind=profile echo lone 2>&1 >/dev/null; jbind report"""));
  }

  @Test
  void aHomeThatCannotBeWrittenCostsTheJobOnlyItsRecord() {
    assertHas(
        "cannot keep the job's record.*jbind: job .*\nstatus 7",
        run(
            "XDG_STATE_HOME=/proc/none sbatch -Q -W -o log --jbind=profile --wrap 'srun true; exit 7' || { status=$?; cat log; echo status $status; }"));
  }

  @Test
  void aJobWithoutTheOptionGetsNothingNew() {
    assertEquals(
        "slurmstepd",
        run("unset JBIND_PROFILE_DIR; sbatch -Q -W -o log --wrap 'cat /proc/$PPID/comm; env | grep -E \"^(LD_PRELOAD|JBIND)\"; true'; cat log; [[ ! -e ~/.local/state/jbind ]]")
            .text());
  }

  @Test
  void theLineCanGoToSyslog() {
    CLUSTER.write(CONFIG, "644", "profiling: {partitions: all, library: true, summaries: syslog}");
    CLUSTER
        .root(
            """
            timeout 100 python3 -c "import os, socket
            log = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM); log.bind('/dev/log'); os.chmod('/dev/log', 0o666)
            while b'jbind-job' not in (line := log.recv(9000)): pass
            os.unlink('/dev/log'); print(line.decode())" >/tmp/syslog 2>&1 &
            until [[ -S /dev/log ]]; do sleep 0.05; done""")
        .ok();
    assertHas("jbind_preload.so", run("sbatch -Q -W -o log --wrap 'printenv LD_PRELOAD'; cat log"));
    assertHas(
        "user1",
        run("until [[ -s /tmp/syslog ]]; do sleep 0.05; done; jbind report --site /tmp/syslog"));
  }

  @Test
  void aSiteTriesOnePartitionQuietlyAndGetsALineForEachJob() {
    CLUSTER.root(Manual.blocks("admin.md", "Profile the site's jobs", "sh")).ok();
    CLUSTER.write(
        CONFIG,
        "644",
        Manual.blocks("admin.md", "Try one partition first", "yaml")
            + Manual.blocks("admin.md", "Profile the site's jobs", "yaml"));
    Result jobs =
        run(
            """
            for how in -pshared -ptrial '-ptrial --jbind=profile:0' '-ptrial --jbind=off'; do
                sbatch -Q -W -o log $how --wrap 'srun sh -c "echo \\${JBIND_ACTIVE:-unbound} \\${LD_PRELOAD:-plain}"'; cat log
            done
            jbind report | wc -l""");
    assertEquals(
        List.of("unbound plain", "1 plain", "1 plain", "unbound plain", "2"), jobs.lines());
    Result lines = CLUSTER.root("cat /var/log/jbind/user1.*.jsonl").ok();
    assertEquals(1, lines.lines().size());
    assertEquals("trial", last(lines).get("partition").getAsString());
    assertEquals(
        "640 adm", CLUSTER.root("stat -c '%a %G' /var/log/jbind/user1.*.jsonl").ok().text());
    List<String> report = CLUSTER.root("jbind report --site /var/log/jbind").quietLines();
    assertTrue(report.get(0).startsWith("1 job held"), report::toString);
  }
}
