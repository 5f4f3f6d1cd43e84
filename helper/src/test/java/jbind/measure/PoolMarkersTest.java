package jbind.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Python pool under {@code jbind measure}, with LIKWID set up as for {@link LikwidTest}. */
class PoolMarkersTest {
  @Test
  void eachWorkerAndItsSuccessorHaveAMarkerFile(@TempDir Path directory) throws Exception {
    LikwidTest likwid = new LikwidTest();
    likwid.directory = directory;
    likwid.standInForTheRegisters();
    likwid.script(
        "pool",
        """
        export LD_PRELOAD=$PWD/msr.so MSR_FILE=registers HWLOC_XMLFILE=zen2.xml HWLOC_THISSYSTEM=1
        PYTHONPATH='%s/python' exec /usr/bin/python3 - <<'END'
        import ctypes, jbind, multiprocessing, os
        context = multiprocessing.get_context("fork")
        both = context.Barrier(2)
        def work(_):
            both.wait()
            cpus = jbind.current().cpus
            assert os.environ["LIKWID_THREADS"] == ",".join(map(str, cpus))
            os.sched_setaffinity(0, cpus[:1])
            marker = ctypes.CDLL("liblikwid.so")
            marker.likwid_markerInit()
            marker.likwid_markerStartRegion(b"solve")
            marker.likwid_markerStopRegion(b"solve")
            marker.likwid_markerClose()
        with jbind.Pool(2, maxtasksperchild=1, context=context) as pool:
            pool.map(work, range(4), 1)
        END"""
            .formatted(Shell.CHECKOUT));
    likwid.sh("jbind measure --tool likwid -g CPI --marker --output out -- ./pool");
    assertEquals("4", likwid.sh("find out -name 'marker-*' -size +0 | wc -l"));
    assertEquals(
        "0 true; 0 true; 1 true; 1 true",
        likwid.rows("out", row -> row.worker() + " " + !row.values().isEmpty()));
  }
}
