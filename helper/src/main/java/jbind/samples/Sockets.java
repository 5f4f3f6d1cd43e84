package jbind.samples;

import java.util.Map;
import java.util.TreeMap;

/**
 * What a node's sockets counted, for whatever ran on them.
 *
 * @param watts of the processors and their memory; 0 if that is not known
 * @param bytesPerSecond to and from memory, by the socket's number
 */
public record Sockets(double watts, Map<Long, Double> bytesPerSecond) {
  static Sockets of(FlatJson json) {
    double seconds = json.has("sockets_ns") ? json.number("sockets_ns") / 1e9 : 0;
    Map<Long, Double> traffic = new TreeMap<>();
    if (!(seconds > 0)) {
      return new Sockets(0, traffic);
    }
    long[] pairs = json.numbers("socket_bytes");
    for (int i = 0; i + 1 < pairs.length; i += 2) {
      traffic.put(pairs[i], pairs[i + 1] / seconds);
    }
    return new Sockets(Math.max(0, json.number("microjoules") / 1e6 / seconds), traffic);
  }
}
