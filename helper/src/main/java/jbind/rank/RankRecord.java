package jbind.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import jbind.base.Text;

/**
 * A running rank's record at one moment. rank/record.h has the layout.
 *
 * @param pid that of the rank's command
 * @param spanNs since MPI_Init; 0 if no MPI has been seen
 * @param lends whether it takes part in lending; the two figures after it are core time
 */
public record RankRecord(
    int pid,
    String launch,
    int rank,
    int size,
    int localRank,
    String cpus,
    int doubts,
    long spanNs,
    long mpiNs,
    boolean lends,
    long lentNs,
    long borrowedNs) {
  private static final String TARGET = "/memfd:jbind-rank (deleted)";
  private static final int BYTES = 4096;
  private static final int HOLDER_BITS = 10;

  /** The record that this process keeps, if any. */
  public static Optional<RankRecord> keptBy(Path proc, int holder) {
    Path file = proc.resolve(holder + "/fd/3");
    try {
      if (!Files.readSymbolicLink(file).toString().equals(TARGET)) {
        return Optional.empty();
      }
      try (InputStream in = Files.newInputStream(file)) {
        // On Linux this is CLOCK_MONOTONIC, as the record's times are.
        return parse(in.readNBytes(BYTES), System.nanoTime());
      }
    } catch (IOException | InvalidPathException e) {
      // The process has ended, or is another user's.
      return Optional.empty();
    }
  }

  static Optional<RankRecord> parse(byte[] bytes, long nowNs) {
    ByteBuffer fields = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    if (bytes.length < BYTES || !text(bytes, 0, 8).equals("jbindrec") || fields.getInt(8) != 1) {
      return Optional.empty();
    }
    return Optional.of(
        new RankRecord(
            fields.getInt(12),
            text(bytes, 256, 256),
            fields.getInt(16),
            fields.getInt(20),
            fields.getInt(24),
            text(bytes, 512, BYTES - 512),
            fields.getInt(28),
            stopwatch(fields.getLong(64), nowNs),
            stopwatch(fields.getLong(72), nowNs),
            fields.getInt(108) != 0,
            fields.getLong(80),
            fields.getLong(88)));
  }

  /** rank/stopwatch.h explains the word. */
  private static long stopwatch(long word, long nowNs) {
    boolean runs = word % (1 << HOLDER_BITS) != 0;
    long total = (runs ? word + (nowNs << HOLDER_BITS) : word) >>> HOLDER_BITS;
    return total > (-1L >>> HOLDER_BITS) - 1_000_000_000 ? 0 : total;
  }

  private static String text(byte[] bytes, int start, int room) {
    int length = 0;
    while (length < room && bytes[start + length] != 0) {
      length++;
    }
    return Text.oneLine(new String(bytes, start, length, UTF_8));
  }

  public boolean isTimed() {
    return spanNs > 0 && doubts == 0;
  }
}
