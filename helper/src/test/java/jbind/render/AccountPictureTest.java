package jbind.render;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jbind.account.Launch;
import jbind.profile.Tally;
import org.junit.jupiter.api.Test;

class AccountPictureTest {
  private static String timeline(Launch launch, int nodes) {
    Tally tally = new Tally();
    for (int node = 0; node < nodes; node++) {
      tally.addLines(launch.file(node));
    }
    int ranks = tally.profile().ranks();
    return AccountPicture.timeline(
        List.copyOf(tally.timeline().lanes()), tally.timeline().gpuLanes(), ranks);
  }

  @Test
  void eachGpuHasALane() {
    String picture = timeline(new Launch(1, 2, second -> {}).withGpus(0.9, 0.2), 1);
    assertTrue(picture.matches("(?s).*>rank 1<.*>GPU 0[^<]*<.*>GPU 1[^<]*<.*"), picture);
  }

  @Test
  void theGpusOfSeveralNodesAreToldApart() {
    String picture = timeline(new Launch(2, 1, second -> {}).withGpus(0.9), 2);
    assertTrue(picture.matches("(?s).*>n0 GPU 0</text>.*>n1 GPU 0</text>.*"), picture);
  }

  @Test
  void aThinLaneHasItsUsesSideBySideAtItsWholeHeight() {
    String picture = timeline(new Launch(1, 128, second -> second.mpi = 0.5), 1);
    assertTrue(picture.contains("<path class=useful d=\"M110.0 0.0H141.0V4.0H110.0z"), picture);
    assertTrue(
        picture.contains("<path class=communication d=\"M141.0 0.0H172.0V4.0H141.0z"), picture);
  }

  @Test
  void tenThousandRanksMakeASmallPicture() {
    String picture = timeline(new Launch(100, 100, second -> {}), 100);
    assertTrue(picture.contains("<svg") && picture.length() < 1 << 20, "" + picture.length());
  }
}
