package jbind.samples;

import jbind.base.IdSet;

/**
 * One rank as its node's sampler saw it.
 *
 * @param offCpuInMpi the share of its time in MPI in which the calling thread had no CPU
 * @param threads the most that did a fair part of its work; {@code processes} likewise
 * @param hasTeams whether it ran OpenMP's parallel regions
 * @param lacksLibrary whether it did real work in a process without the preloaded library
 * @param gpus those that its plan gave it
 * @param probed the events of moments in which none of its threads waited
 * @param placedBytes the memory whose NUMA node is known
 * @param remoteBytes the part of that in NUMA nodes that are not its own
 */
public record RankSamples(
    RankTimes times,
    RankFacts facts,
    double offCpuInMpi,
    int threads,
    int processes,
    boolean hasTeams,
    boolean lacksLibrary,
    boolean usesGpu,
    IdSet gpus,
    Events probed,
    long placedBytes,
    long remoteBytes,
    Series series) {
  static RankSamples of(FlatJson json, RankTimes times, Series.Header header) {
    IdSet own = IdSet.parse("a rank's NUMA nodes", json.text("domains"));
    long[] pairs = json.numbers("domain_bytes");
    long placed = 0;
    long remote = 0;
    for (int i = 0; i + 1 < pairs.length && !own.isEmpty(); i += 2) {
      placed += pairs[i + 1];
      remote += own.contains((int) pairs[i]) ? 0 : pairs[i + 1];
    }
    double offCpu = json.number("mpi_off_cpu_ns") / Math.max(1.0, (double) times.mpiNs());
    return new RankSamples(
        times,
        RankFacts.of(json),
        Math.max(0, Math.min(1, offCpu)),
        json.smallNumber("threads"),
        json.smallNumber("processes"),
        json.flag("has_teams"),
        json.flag("lacks_library"),
        json.flag("uses_gpu"),
        IdSet.parse("a rank's GPUs", json.text("gpus", "")),
        new Events(
            json.number("probed_ns") / 1e9,
            (double) json.number("probed_instructions"),
            (double) json.number("probed_cycles"),
            (double) json.number("probed_cache_misses")),
        placed,
        remote,
        new Series(header, json.numbers("samples")));
  }

  RankSamples from(int row) {
    return new RankSamples(
        times,
        facts,
        offCpuInMpi,
        threads,
        processes,
        hasTeams,
        lacksLibrary,
        usesGpu,
        gpus,
        probed,
        placedBytes,
        remoteBytes,
        series.from(row));
  }
}
