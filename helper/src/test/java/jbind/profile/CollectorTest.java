package jbind.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import jbind.measure.InShell;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How the ranks of a node meet, what they save, and the summary's file. */
class CollectorTest extends InShell {
  private static final String HEADINGS = " 2>&1 | grep -o 'profile of.* ranks*'";

  /** {@code node RANK COMMAND} stands for a node of Intel MPI's that has one of two ranks. */
  @BeforeEach
  void writeNode() throws IOException {
    script(
        "node",
        """
        MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1 PMI_RANK=$1 PMI_SIZE=2 JBIND=profile jbind-exec bash -c "$2"
        exit""");
    script("hold", "touch $1.runs; until [[ -e $1.ends ]]; do sleep 0.05; done");
  }

  @Test
  void aRanksOutputIsClosedWhileItsNeighbourRuns() throws IOException {
    script(
        "rank",
        "MPI_LOCALRANKID=$1 MPI_LOCALNRANKS=2 PMI_RANK=$1 PMI_SIZE=2 JBIND=profile exec jbind-exec hold $1");
    assertEquals(
        "first\nprofile of 2 ranks",
        sh(
            """
            mkfifo pipe; cat pipe & reader=$!
            rank 0 2>pipe & rank 1 2>log &
            await '[[ -e 0.runs && -e 1.runs ]]'
            touch 0.ends; wait $reader; echo first; touch 1.ends; wait; cat log"""
                + HEADINGS));
  }

  @Test
  void eachNodeHasOneFileAndLaunchesStayApart() {
    assertEquals(
        "2 launches, 4 files\nprofile of 2 ranks\nprofile of 2 ranks",
        sh(
            """
            for id in a b; do for rank in 0 1; do
                I_MPI_HYDRA_UUID=$id node $rank 'hold all' 2>>log &
            done; done
            await '[[ $(find . -path "*/running/*" -size +0 | wc -l) == 4 ]]'
            echo $(ls profiles-* | wc -l) launches, $(find profiles-* -type f | wc -l) files
            touch all.ends; wait; find profiles-* -mindepth 1; cat log"""
                + HEADINGS));
  }

  @Test
  void theFolderOfADeadLaunchAddsNothingToALaunchOnOneNode() {
    assertHas(
        "\\Ajbind: profile of 1 rank on 1 node",
        sh(
            """
            JBIND=profile jbind-exec hold it 2>log & await '[[ -s $(echo profiles-*/*/running/*) ]]'
            cd profiles-*/*; sed 's/"rank":0,"size":1/"rank":1,"size":2/' running/* >dead.1.1
            touch running/dead.2; cd - >/dev/null
            touch it.ends; wait; cat log; find profiles-* -mindepth 1 | cmp - /dev/null"""));
  }

  @Test
  void theSummarysFileKeepsToTheUmaskAndALinkAndIsNeverStale() {
    assertEquals(
        "gone\n640 1",
        sh(
            """
            export JBIND=profile JBIND_PROFILE_SUMMARY=link; umask 027
            echo '{"size":7}' >s.json; ln -s s.json link
            jbind-exec sh -c 'while [ -e s.json ]; do sleep 0.05; done; echo gone' 2>log
            echo $(stat -c %a s.json) $(grep -c '^{"size":1,' link)"""));
  }

  @Test
  void aLogThatIsNamedAsTheFileKeepsItsLines() {
    assertHas(
        "(?s)\\Abefore\njbind: profile.*\n\\{\"size\":1,[^\n]*\nafter\\z",
        sh(
            "{ echo before; JBIND=profile JBIND_PROFILE_SUMMARY=/dev/stderr jbind-exec true; echo after; } &>log; cat log"));
  }

  @Test
  void theSummaryLoadsNothingThatIsSlowToStart() {
    assertEquals(
        "",
        sh(
            """
            zcat %2$s/uneven-and-syncs-mpich.jsonl.gz | tail -n +2 |
                JBIND_PROFILE_SUMMARY=s.json %1$s/java -Xlog:class+load:file=classes \\
                -XX:SharedArchiveFile=%1$s/jbind.jsa -cp %1$s/jbind.jar jbind.SummaryMain 2>log
            [[ -s s.json ]]; grep -q 'jbind.SummaryMain source: shared' classes
            ! grep -E 'jbind.*(source: file|Lambda)|util.Formatter|gson.Gson |util.stream' classes"""
                .formatted(
                    CHECKOUT.resolve("build/lib/jbind"), RESOURCES.resolveSibling("gallery"))));
  }
}
