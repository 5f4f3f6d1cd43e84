package jbind.render;

import java.util.List;
import java.util.function.Consumer;

/** Lays rows of equal length out as a table. */
final class Columns {
  private Columns() {}

  static String align(List<List<String>> rows) {
    StringBuilder text = new StringBuilder();
    align(rows.get(0).size(), rows::forEach, text::append);
    return text.toString();
  }

  /** Goes through the rows twice, for the widths and for the lines, and keeps none. */
  static void align(int columns, Consumer<Consumer<List<String>>> eachRow, Consumer<String> out) {
    int[] widths = new int[columns];
    eachRow.accept(
        row -> {
          for (int i = 0; i < columns; i++) {
            widths[i] = Math.max(widths[i], row.get(i).length());
          }
        });
    eachRow.accept(row -> out.accept(padded(row, widths)));
  }

  private static String padded(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
    }
    return line.toString().stripTrailing() + "\n";
  }
}
