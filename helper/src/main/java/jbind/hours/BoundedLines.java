package jbind.hours;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Splits a stream into lines, and keeps only the start of one that is too long. */
final class BoundedLines {
  static final int MOST_BYTES = 1 << 16;

  private static final char REPLACEMENT = 0xfffd;
  private static final String BYTE_ORDER_MARK = Character.toString(0xfeff);

  // One reader serves all files, because a folder may hold a million small ones.
  private final byte[] chunk = new byte[1 << 16];
  private final byte[] line = new byte[MOST_BYTES];
  private InputStream in;
  private int position;
  private int filled;
  private int length;
  private boolean cut;
  private String text;

  void start(InputStream stream) {
    in = stream;
    position = 0;
    filled = 0;
  }

  /** The next line without a byte order mark or white space around it, or null at the end. */
  String next() throws IOException {
    length = 0;
    cut = false;
    boolean ended = false;
    while (!ended && hasBytes()) {
      int end = position;
      while (end < filled && chunk[end] != '\n') {
        end++;
      }
      int kept = Math.min(end - position, MOST_BYTES - length);
      System.arraycopy(chunk, position, line, length, kept);
      length += kept;
      cut |= kept < end - position;
      ended = end < filled;
      position = end + 1;
    }
    if (!ended && length == 0) {
      return null;
    }
    text = new String(line, 0, length, UTF_8);
    return (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text).strip();
  }

  private boolean hasBytes() throws IOException {
    if (position >= filled) {
      position = 0;
      filled = in.read(chunk);
    }
    return filled > 0;
  }

  /** Refuses the last line if its text is not what the stream held. */
  void requireIntact() throws BadLineException {
    if (cut) {
      throw new BadLineException("it is too long");
    }
    try {
      if (text.indexOf(REPLACEMENT) >= 0) {
        UTF_8.newDecoder().decode(ByteBuffer.wrap(line, 0, length));
      }
    } catch (CharacterCodingException e) {
      throw new BadLineException("it is not UTF-8");
    }
  }
}
