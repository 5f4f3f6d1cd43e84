package jbind.topology;

import jbind.base.IdSet;

/**
 * A core and where it sits. Sockets, domains and caches are each numbered from 0 across the node,
 * in the order of their first cores.
 *
 * @param cpus the OS numbers of its online hardware threads
 * @param domain the CPUs of a NUMA node; memory without CPUs of its own adds none
 * @param cache its L3, or its socket where there is none; an L3 can span domains
 * @param efficient whether it is of the slower kind on a hybrid CPU
 */
public record Core(IdSet cpus, int socket, int domain, int cache, boolean efficient) {}
