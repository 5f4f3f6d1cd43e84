package jbind.samples;

/**
 * One GPU as its driver showed it. What the driver did not tell is 0.
 *
 * @param address on the PCI bus, which the partitions or tiles of one card share
 * @param watts the mean of its card
 */
public record GpuSamples(int index, String address, long memoryBytes, double watts, Series series) {
  static GpuSamples of(FlatJson json) {
    long energyNs = json.number("energy_ns");
    return new GpuSamples(
        json.smallNumber("gpu"),
        json.text("address"),
        Math.max(0, json.number("memory_bytes")),
        energyNs > 0 ? Math.max(0, 1e3 * json.number("microjoules") / energyNs) : 0,
        new Series(new Series.Header(json.text("columns")), json.numbers("samples")));
  }

  GpuSamples from(int row) {
    return new GpuSamples(index, address, memoryBytes, watts, series.from(row));
  }
}
