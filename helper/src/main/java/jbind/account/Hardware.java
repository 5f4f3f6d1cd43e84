package jbind.account;

import java.util.List;

/**
 * What the processors' counters and the GPUs' drivers showed. Figures that are not known are null.
 *
 * @param counters {@code counted}, {@code closed}, {@code absent} or {@code in-use}
 * @param instructions in user mode and in useful time, as are the cycles and the cache misses
 * @param cpuJoules of the sockets and their memory, on all nodes
 * @param joules that with the GPUs'
 */
public record Hardware(
    String counters,
    Long instructions,
    Long cycles,
    Long cacheMisses,
    Double clockGhz,
    List<SocketTraffic> sockets,
    Double cpuJoules,
    Double joules,
    List<GpuUse> gpus) {
  public record SocketTraffic(String host, long socket, double gigabytesPerSecond) {}

  /**
   * One GPU of the launch.
   *
   * @param ranks those that the plan gave it to
   * @param busy the share of the time in which some kernel ran
   * @param joules of its card; null for all but the first of a card's partitions or tiles
   */
  public record GpuUse(
      String host, int gpu, List<Integer> ranks, Double busy, Long memoryBytes, Double joules) {}

  public Double instructionsPerCycle() {
    return instructions == null || cycles == null
        ? null
        : Shares.rounded((double) instructions / cycles);
  }

  /** For each thousand instructions. */
  public Double missRate() {
    return instructions == null || cacheMisses == null ? null : 1000.0 * cacheMisses / instructions;
  }
}
