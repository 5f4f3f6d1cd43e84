package jbind.observe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is known of a job that ends badly. CausesInGuestTest has the memory limit. */
class JobEndingsTest extends RecordedJobs {
  /** slurmd refuses a launch within the second in which it ended the job's last run. */
  @Test
  void aJobCanBeLookedUpWhileItRunsAndAfterARequeueAndACancel() {
    assertHas(
        "\\Arunning\n.*The job was cancelled, with 1 step.*requeued +1 time.* cancelled .* requeued ",
        run(
            """
            id=$(submit --jbind=profile -N2 --wrap 'srun sleep 300'); started $id ', with 1 step'; echo running
            scontrol requeue $id; until [[ $(squeue -hj $id -o %T) == PENDING ]]; do sleep 0.1; done
            sleep 3; scontrol update job=$id starttime=now; started $id ', with 1 step'
            scancel $id; finish $id; jbind report $id; jbind report"""));
  }

  /** Nothing of the job's gets a chance to write. */
  @Test
  void aJobThatIsKilledWholeIsKnownUpToItsLastSample() {
    assertHas(
        "job \\d+: .*ended unseen",
        run(
            """
            id=$(submit --jbind=profile --wrap 'echo $PPID >holder; until [ -e die ]; do sleep 0.1; done
                kill -9 $(cat /proc/$PPID/task/*/children | sed "s/$$//") $PPID $$')
            started $id; touch die; finish $id; jbind report $id"""));
  }

  /** Slurm's shortest limit is a minute. */
  @Test
  void aJobThatReachedItsTimeLimitIsToldToAskForMore() {
    assertHas(
        "reached its time limit of 60.0 s, with 1 step.*--time=0:02:00",
        run(
            "id=$(submit --jbind=profile -N2 -t 1 --wrap 'srun sleep 300'); finish $id; jbind report $id"));
  }

  /** The script runs on n1. The controller would mark the node as down after SlurmdTimeout. */
  @ParameterizedTest
  @ValueSource(strings = {"n1", "n2"})
  void aJobWhoseNodeDiedIsKnownUpToItsLastSample(String node) {
    String id =
        run("""
            echo 'ps -o ppid= -p $PPID >>stepds.$SLURMD_NODENAME; exec "$@"' >note-stepd
            printf '#!/bin/sh\\n. ./note-stepd\\n' >script
            id=$(submit --jbind=profile -N2 --no-requeue script srun sh note-stepd sleep 300)
            until [[ $(cat stepds.* 2>/dev/null | wc -l) == 3 ]]; do sleep 0.1; done
            until jbind report $id --format json 2>/dev/null | grep -q '"rank":1,"host":"n2"'; do sleep 0.1; done
            started $id ', with 1 step'; echo $id""")
            .text();
    try {
      CLUSTER
          .root(
              """
              family() { for pid; do echo $pid; family $(pgrep -P $pid); done; }
              processes=$(family $(cat /run/slurm/NODE.pid "$(</home/user1/current-test)/stepds.NODE" | xargs -n 1))
              kill -STOP $processes; kill -KILL $processes
              scontrol update NodeName=NODE State=down Reason=dead"""
                  .replace("NODE", node))
          .ok();
      assertHas(
          "The job lost a node, whose figures end at its last sample, with 1 step.*2 nodes",
          run("finish ID; jbind report ID".replace("ID", id)));
    } finally {
      CLUSTER.restartSlurm(SLURM);
    }
  }
}
