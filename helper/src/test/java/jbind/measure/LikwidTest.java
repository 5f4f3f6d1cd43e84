package jbind.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import jbind.base.IdSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The real LIKWID, over stand-in registers on which each counter counts 1000. */
class LikwidTest extends InShell {
  private static final String MARKED =
      "jbind measure --tool LIKWID -g cpi --marker --output out -- ";

  @BeforeEach
  void standInForTheRegisters() throws Exception {
    String real = sh("command -v likwid-perfctr || true");
    assumeTrue(!real.isEmpty(), "LIKWID is not installed");
    sh(
        "cc -D_GNU_SOURCE -shared -fPIC -o msr.so '"
            + RESOURCES
            + "/msr.c'; cc -o app '"
            + RESOURCES
            + "/marked.c' -llikwid");
    script(
        "likwid-perfctr", "LD_PRELOAD=" + directory + "/msr.so exec " + real + " -f -M 0 \"$@\"");
    assumeTrue(
        sh("likwid-perfctr -O -c L:N:0 -g CPI -S 1ms || true").contains("TABLE,"),
        "LIKWID has no CPI group or direct access for this processor");
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two CPUs");
  }

  private static String firstEvent(Row row) {
    return row.values().keySet().stream()
        .filter(quantity -> quantity.name().contains(":"))
        .findFirst()
        .map(quantity -> quantity.region() + " " + (row.value(quantity) > 0))
        .orElse(row.status());
  }

  @Test
  void theManualsExampleMeasuresEachRankOnItsOwnCpus() throws Exception {
    script("app", "true");
    assertHas("^,total,,,,,,CPI,,\\d", sh(example("likwid")));
    for (Row row : MeasurementFolder.read(directory.resolve("cpi"), false).rows()) {
      String measured =
          sh(
              "grep -m1 ^Event, cpi/*."
                  + row.rank()
                  + "/counts.csv | grep -oE '[0-9]+' | paste -sd,");
      assertEquals(row.cpus(), IdSet.parse("CPUs", measured).toString());
    }
  }

  @Test
  void eachRankReportsItsRegions() throws Exception {
    assertEquals(
        "",
        sh(
            "jbind run -n 2 -o omp:pin,threads:1 "
                + MARKED
                + "sh -c 'taskset -c ${LIKWID_THREADS%%,*} ./app'"));
    assertEquals("solve,x-1 true; solve,x-1 true", rows("out", LikwidTest::firstEvent));
  }

  @Test
  void workersOfOneRankEachHaveAMarkerFile() throws Exception {
    script("worker", "[[ $JBIND_RANK == 2 ]] || exec taskset -c ${LIKWID_THREADS%%,*} ./app");
    sh(MARKED + "jbind run -n 3 ./worker");
    assertEquals(
        "0 solve,x-1 true; 1 solve,x-1 true; 2 no data",
        rows("out", row -> row.worker() + " " + firstEvent(row)));
  }

  @Test
  void aPoolWorkerAndItsReplacementEachHaveAMarkerFile() throws Exception {
    Files.writeString(
        directory.resolve("pool.py"),
        """
        import jbind, os
        def work(_):
            return os.system("taskset -c ${LIKWID_THREADS%%,*} ./app")
        if __name__ == "__main__":
            with jbind.Pool(1, maxtasksperchild=1) as pool:
                assert pool.map(work, range(2), chunksize=1) == [0, 0]
        """);
    sh("PYTHONPATH='" + CHECKOUT + "/python' " + MARKED + "python3 -B pool.py");
    assertEquals(
        "0 solve,x-1 true; 0 solve,x-1 true",
        rows("out", row -> row.worker() + " " + firstEvent(row)));
  }

  @Test
  void closedCountersPointToHwperf() throws Exception {
    assertHas(
        "\\Ajbind: .*closed.*--constraint=hwperf.*\n1\\z",
        sh("MSR_CLOSED=1 " + MARKED + "./app || echo $?"));
  }
}
