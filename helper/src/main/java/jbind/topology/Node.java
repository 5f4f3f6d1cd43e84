package jbind.topology;

import java.util.ArrayList;
import java.util.List;
import jbind.base.IdSet;

/**
 * A whole compute node.
 *
 * @param cores those with an online CPU, in hwloc's logical order, which schedulers count in
 * @param memories by ascending index
 * @param gpus of one vendor, by ascending index
 * @param ports every NIC that is up, in PCI order
 * @param links those between GPUs that are known
 * @param linksUnread whether NVML may know of links. It is slow, so it is asked only at need
 */
public record Node(
    List<Core> cores,
    List<Memory> memories,
    List<Gpu> gpus,
    List<Nic> ports,
    List<GpuLink> links,
    boolean linksUnread,
    List<Remark> remarks) {
  public Node {
    cores = List.copyOf(cores);
    memories = List.copyOf(memories);
    gpus = List.copyOf(gpus);
    ports = List.copyOf(ports);
    links = List.copyOf(links);
    remarks = List.copyOf(remarks);
  }

  public Node(List<Core> cores, List<Memory> memories, List<Gpu> gpus, List<Nic> ports) {
    this(cores, memories, gpus, ports, List.of(), false, List.of());
  }

  public Node withLinks(List<GpuLink> read) {
    return new Node(cores, memories, gpus, ports, read, false, remarks);
  }

  public Node withPorts(List<Nic> others) {
    return new Node(cores, memories, gpus, others, links, linksUnread, remarks);
  }

  /** The NICs that ranks get unless the user names some. */
  public List<Nic> nics() {
    return new NicChoice(ports, gpus).used();
  }

  public IdSet cpus() {
    List<IdSet> cpus = new ArrayList<>();
    for (Core core : cores) {
      cpus.add(core.cpus());
    }
    return IdSet.union(cpus);
  }
}
