package jbind.topology;

import jbind.base.IdSet;

/**
 * Where a device is plugged in.
 *
 * @param cpus those of the smallest part of the node that holds it: an L3, a domain, or more
 * @param address on the PCI bus, as {@code 0000:c1:00.0}; empty if unknown
 * @param rootPort the address of the topmost PCI-to-PCI bridge above it; empty if there is none.
 *     Devices under one root port reach each other without crossing the CPU.
 */
public record Attachment(IdSet cpus, String address, String rootPort) {}
