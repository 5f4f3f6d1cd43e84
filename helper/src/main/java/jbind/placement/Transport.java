package jbind.placement;

import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jbind.topology.Cores;

/**
 * Sends items from sources to sinks at the least total cost: a minimum-cost flow, grown along
 * shortest paths, so a later item can move earlier ones aside.
 */
final class Transport {
  static final int NO_ROUTE = -1;

  /**
   * What the sinks take.
   *
   * @param due by each sink
   * @param optional what each may take beyond that
   * @param spare what they take beyond their dues, all together
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Quotas(int[] due, int[] optional, int spare) {}

  private static final class Edge {
    int to;
    int room;
    int cost;
    Edge back;
  }

  private final List<List<Edge>> edges = new ArrayList<>();
  private final int sources;
  private final int end;

  /** {@code costs[source][sink]} is the cost of one item, or {@link #NO_ROUTE}. */
  Transport(List<int[]> costs, Quotas quotas) {
    sources = costs.size();
    int spare = sources + quotas.due().length;
    end = spare + 1;
    while (edges.size() <= end) {
      edges.add(new ArrayList<>());
    }
    for (int sink = 0; sink < quotas.due().length; sink++) {
      connect(sources + sink, end, quotas.due()[sink], 0);
      connect(sources + sink, spare, quotas.optional()[sink], 0);
      for (int source = 0; source < sources; source++) {
        if (costs.get(source)[sink] != NO_ROUTE) {
          connect(source, sources + sink, Integer.MAX_VALUE, costs.get(source)[sink]);
        }
      }
    }
    connect(spare, end, quotas.spare(), 0);
  }

  /** The sink of each item, given its costs. Items with equal costs go to sinks in order. */
  static int[] assign(List<int[]> costs, Quotas quotas) {
    Map<IntBuffer, List<Integer>> alike = new LinkedHashMap<>();
    for (int item = 0; item < costs.size(); item++) {
      Cores.listAt(alike, IntBuffer.wrap(costs.get(item))).add(item);
    }
    List<List<Integer>> groups = new ArrayList<>(alike.values());
    List<int[]> groupCosts = new ArrayList<>();
    for (List<Integer> group : groups) {
      groupCosts.add(costs.get(group.get(0)));
    }
    Transport transport = new Transport(groupCosts, quotas);
    for (int group = 0; group < groups.size(); group++) {
      transport.send(group, groups.get(group).size());
    }
    int[] sinks = new int[costs.size()];
    for (int group = 0; group < groups.size(); group++) {
      int next = 0;
      for (Edge route : transport.edges.get(group)) {
        for (int sent = 0; sent < route.back.room; sent++) {
          sinks[groups.get(group).get(next++)] = route.to - transport.sources;
        }
      }
    }
    return sinks;
  }

  /** Returns how many of the items found a sink. */
  int send(int source, int items) {
    int sent = 0;
    while (sent < items) {
      Edge[] arrival = cheapestPaths(source);
      if (arrival[end] == null) {
        break;
      }
      int amount = items - sent;
      for (int at = end; at != source; at = arrival[at].back.to) {
        amount = Math.min(amount, arrival[at].room);
      }
      for (int at = end; at != source; at = arrival[at].back.to) {
        arrival[at].room -= amount;
        arrival[at].back.room += amount;
      }
      sent += amount;
    }
    return sent;
  }

  /** Bellman-Ford, since taking an item back has a negative cost. */
  private Edge[] cheapestPaths(int source) {
    Edge[] arrival = new Edge[edges.size()];
    boolean[] queued = new boolean[edges.size()];
    long[] cost = new long[edges.size()];
    Arrays.fill(cost, Long.MAX_VALUE);
    cost[source] = 0;
    Deque<Integer> queue = new ArrayDeque<>();
    queue.add(source);
    while (!queue.isEmpty()) {
      int from = queue.remove();
      queued[from] = false;
      for (Edge edge : edges.get(from)) {
        if (edge.room > 0 && cost[from] + edge.cost < cost[edge.to]) {
          cost[edge.to] = cost[from] + edge.cost;
          arrival[edge.to] = edge;
          if (!queued[edge.to] && edge.to != end) {
            queued[edge.to] = true;
            queue.add(edge.to);
          }
        }
      }
    }
    return arrival;
  }

  private void connect(int from, int to, int room, int cost) {
    Edge forth = new Edge();
    Edge back = new Edge();
    forth.to = to;
    forth.room = room;
    forth.cost = cost;
    forth.back = back;
    back.to = from;
    back.cost = -cost;
    back.back = forth;
    edges.get(from).add(forth);
    edges.get(to).add(back);
  }
}
