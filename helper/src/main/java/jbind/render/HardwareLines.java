package jbind.render;

import static jbind.base.Amounts.decimal;
import static jbind.base.Amounts.percent;
import static jbind.base.Amounts.rough;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.StringJoiner;
import jbind.account.Account;
import jbind.account.Hardware;
import jbind.base.Amounts;
import jbind.base.IdSet;
import jbind.base.Text;

/** The lines about counters and GPUs. A launch that has neither gets none. */
final class HardwareLines {
  /** More get one line for all, and JSON has each. */
  private static final int MOST_LISTED = 8;

  /** Counters can explain only cores that were busy, for long enough to matter. */
  private static final double MOSTLY_BUSY = 0.8;

  private static final double LONG_ENOUGH_SECONDS = 10;

  private HardwareLines() {}

  static List<String> of(Account account) {
    Hardware hardware = account.hardware();
    List<String> lines = new ArrayList<>();
    if (hardware.instructionsPerCycle() != null) {
      lines.add(
          "useful work ran at "
              + decimal(hardware.instructionsPerCycle(), 2)
              + " instructions per cycle"
              + (hardware.clockGhz() == null
                  ? ""
                  : " and " + decimal(hardware.clockGhz(), 2) + " GHz")
              + (hardware.missRate() == null
                  ? ""
                  : ", with "
                      + rough(hardware.missRate())
                      + " cache misses per 1000 instructions"));
    }
    if (!hardware.sockets().isEmpty()) {
      lines.add("memory traffic: " + traffic(hardware.sockets()));
    }
    lines.addAll(gpus(hardware.gpus()));
    if (hardware.cpuJoules() != null) {
      boolean withGpus = !hardware.gpus().isEmpty() && hardware.joules() != null;
      lines.add(
          "the processors took "
              + joules(hardware.cpuJoules())
              + (withGpus ? ", and " + joules(hardware.joules()) + " with the GPUs" : ""));
    }
    if (hardware.counters().equals("closed") && countersCouldExplain(account)) {
      lines.add(
          "With hwperf, the profile would also show whether the busy cores waited for memory.");
    }
    return lines;
  }

  private static boolean countersCouldExplain(Account account) {
    return account.causes().isEmpty()
        && account.hardware().gpus().isEmpty()
        && account.useful() >= MOSTLY_BUSY
        && account.seconds() >= LONG_ENOUGH_SECONDS;
  }

  private static String traffic(List<Hardware.SocketTraffic> sockets) {
    StringJoiner each = new StringJoiner(", ");
    DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    boolean isOneNode = true;
    for (Hardware.SocketTraffic socket : sockets) {
      each.add(rough(socket.gigabytesPerSecond()) + " GB/s on socket " + socket.socket());
      all.accept(socket.gigabytesPerSecond());
      isOneNode &= socket.host().equals(sockets.get(0).host());
    }
    return isOneNode
        ? each.toString()
        : rough(all.getMin())
            + " to "
            + rough(all.getMax())
            + " GB/s on each of "
            + sockets.size()
            + " sockets";
  }

  private static List<String> gpus(List<Hardware.GpuUse> gpus) {
    List<String> lines = new ArrayList<>();
    DoubleSummaryStatistics busy = new DoubleSummaryStatistics();
    for (Hardware.GpuUse gpu : gpus) {
      if (gpu.busy() != null) {
        busy.accept(gpu.busy());
        lines.add(gpu(gpu));
      }
    }
    return lines.size() <= MOST_LISTED
        ? lines
        : List.of(
            lines.size()
                + " GPUs were "
                + percent(busy.getAverage())
                + " busy, from "
                + percent(busy.getMin())
                + " to "
                + percent(busy.getMax()));
  }

  private static String gpu(Hardware.GpuUse gpu) {
    String ranks =
        gpu.ranks().isEmpty()
            ? "no rank"
            : (gpu.ranks().size() == 1 ? "rank " : "ranks ") + IdSet.of(gpu.ranks());
    return "GPU "
        + gpu.gpu()
        + " on "
        + Text.oneLine(gpu.host())
        + ", of "
        + ranks
        + ": "
        + percent(gpu.busy())
        + " busy"
        + (gpu.memoryBytes() == null ? "" : ", up to " + Amounts.bytes((double) gpu.memoryBytes()))
        + (gpu.joules() == null ? "" : ", " + joules(gpu.joules()));
  }

  private static String joules(double joules) {
    return joules < 1e4
        ? rough(joules) + " J"
        : joules < 1e7 ? rough(joules / 1e3) + " kJ" : rough(joules / 1e6) + " MJ";
  }
}
