package jbind.measure;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values of all rows of a report. Beyond a few MiB they wait in a temporary file. */
final class ValueStore {
  private static final int BUFFER_BYTES = 4 << 20;
  private static final double ABSENT = Double.NEGATIVE_INFINITY;

  private final List<Quantity> quantities = new ArrayList<>();
  private final Map<Quantity, Integer> columns = new HashMap<>();
  private final Map<String, Integer> columnsByKey = new HashMap<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
  private FileChannel file;
  private long bytesInFile;

  /** Formats go through one row at a time. */
  private StoredValues current;

  private ByteBuffer currentBytes;

  /** In the order in which they came. Of several with one key, the first stands for all. */
  List<Quantity> quantities() {
    return quantities;
  }

  int columnOf(Quantity quantity) {
    Integer column = columns.get(quantity);
    if (column == null) {
      column = columnsByKey.computeIfAbsent(quantity.key(), key -> quantities.size());
      columns.put(quantity, column);
      if (column == quantities.size()) {
        quantities.add(quantity);
      }
    }
    return column;
  }

  /** Returns a view of the values that takes a few bytes. */
  Map<Quantity, Double> keep(Map<Quantity, Double> values) throws IOException {
    int[] places = values.keySet().stream().mapToInt(this::columnOf).toArray();
    double[] row = new double[Arrays.stream(places).max().orElse(-1) + 1];
    Arrays.fill(row, ABSENT);
    int next = 0;
    for (double value : values.values()) {
      row[places[next++]] = value;
    }
    StoredValues view = new StoredValues(bytesInFile + buffer.position(), row.length);
    for (double value : row) {
      if (!buffer.hasRemaining()) {
        spill();
      }
      buffer.putDouble(value);
    }
    return view;
  }

  private void spill() throws IOException {
    try {
      if (file == null) {
        // Java removes the name at once, so nothing stays however the report ends.
        file = FileChannel.open(Files.createTempFile("jbind", ""), READ, WRITE, DELETE_ON_CLOSE);
      }
      for (buffer.flip(); buffer.hasRemaining(); ) {
        bytesInFile += file.write(buffer);
      }
      buffer.clear();
    } catch (IOException e) {
      throw new IOException("a report this large needs room in /tmp (" + e + ")", e);
    }
  }

  private ByteBuffer read(long start, int bytes) {
    int fromFile = (int) Math.max(0, Math.min(bytes, bytesInFile - start));
    ByteBuffer row = ByteBuffer.allocate(bytes).limit(fromFile);
    try {
      while (row.hasRemaining() && file.read(row, start + row.position()) >= 0) {}
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int inBuffer = (int) Math.max(0, start - bytesInFile);
    return row.limit(bytes).put(buffer.array(), inBuffer, bytes - fromFile);
  }

  private final class StoredValues extends AbstractMap<Quantity, Double> {
    private final long start;
    private final int length;

    StoredValues(long start, int length) {
      this.start = start;
      this.length = length;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Double get(Object quantity) {
      int column = columns.getOrDefault(quantity, length);
      if (column >= length) {
        return null;
      }
      if (current != this) {
        currentBytes = read(start, length * Double.BYTES);
        current = this;
      }
      double value = currentBytes.getDouble(column * Double.BYTES);
      return value == ABSENT ? null : value;
    }

    @Override
    public Set<Map.Entry<Quantity, Double>> entrySet() {
      Set<Map.Entry<Quantity, Double>> entries = new LinkedHashSet<>();
      for (Quantity quantity : quantities.subList(0, length)) {
        if (get(quantity) != null) {
          entries.add(Map.entry(quantity, get(quantity)));
        }
      }
      return entries;
    }
  }
}
