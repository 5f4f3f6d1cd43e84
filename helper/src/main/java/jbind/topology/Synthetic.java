package jbind.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jbind.input.BadInputException;
import jbind.input.Limits;
import jbind.input.Text;
import jbind.linux.Hwloc;

/**
 * hwloc's synthetic descriptions, as {@code package:2 numa:2 core:8 pu:2}. libhwloc sets no limits
 * and aborts the process on some mistakes, so it is only given what was checked here.
 */
final class Synthetic {
  private static final int LEVELS = 16;
  private static final Pattern START = Pattern.compile("(?s)[^/.]*:\\s*[-\\d][^/]*|[\\d\\s]+");
  private static final Pattern ITEM =
      Pattern.compile(
          "\\G ?(?:\\[(?:numa(?:node)?|node)(?:\\((?<attached>[^()]*)\\))?\\]"
              + "|(?:(?<type>[a-z][a-z0-9]*):)?(?<count>\\d+)(?:\\((?<level>[^()]*)\\))?"
              + "|\\([^()]*\\))");
  private static final Pattern INDEXES = Pattern.compile("indexes=(\\S*)");
  private static final List<String> TYPES =
      List.of(
          ("package socket die group numanode node core pu l1cache l2cache l3cache l4cache l5cache"
                  + " l1dcache l2dcache l3dcache l1icache l2icache l3icache l1ucache l2ucache"
                  + " l3ucache tile module")
              .split(" "));

  private Synthetic() {}

  /** Whether the text was meant as a description rather than a name. */
  static boolean resembles(String text) {
    return text.length() > Limits.OPTION_CHARS || START.matcher(text).matches();
  }

  static byte[] expand(String description) {
    if (description.length() > Limits.OPTION_CHARS) {
      throw new BadInputException("it is longer than " + Limits.OPTION_CHARS + " characters");
    }
    String text =
        description
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceAll("\\s+", " ")
            .replaceAll(" ?: ?", ":");
    List<String> items = new ArrayList<>();
    long width = 1;
    long attached = 0;
    int end = 0;
    for (Matcher item = ITEM.matcher(text); item.find(); end = item.end()) {
      if (item.group("count") != null) {
        int count = Text.number("each count", item.group("count"), 1, Limits.IDS);
        width *= count;
        items.add(type(item.group("type")) + count + indexes(item.group("level"), width));
      } else if (item.group().contains("[")) {
        attached += width;
        items.add("[numa" + indexes(item.group("attached"), Limits.IDS) + "]");
      }
      if (width > Limits.IDS) {
        throw new BadInputException("it has more than " + Limits.IDS + " CPUs");
      }
      if (attached > Inventory.NUMA_NODES) {
        throw new BadInputException("it has more than " + Inventory.NUMA_NODES + " NUMA nodes");
      }
      if (items.size() > LEVELS) {
        throw new BadInputException("it has more than " + LEVELS + " levels");
      }
    }
    if (end < text.length()) {
      throw new BadInputException(Text.quote(text.substring(end).strip()) + " is not TYPE:COUNT");
    }
    return Hwloc.expand(String.join(" ", items))
        .orElseThrow(
            () ->
                new BadInputException(
                    "hwloc refuses its levels, which must each be given once and end with pu"));
  }

  private static String type(String typed) {
    if (typed == null) {
      return "";
    }
    String name = typed.replaceFirst("^group\\d+$", "group");
    for (String type : TYPES) {
      if (name.length() >= 2 && type.startsWith(name)) {
        return (type.equals("tile") || type.equals("module") ? "group" : type) + ":";
      }
    }
    throw new BadInputException(
        "there is no level " + Text.quote(name) + " (nearest: " + Text.nearest(name, TYPES) + ")");
  }

  /** Keeps the numbering, the one attribute that matters to a plan. */
  private static String indexes(String attributes, long width) {
    Matcher indexes = INDEXES.matcher(attributes == null ? "" : attributes);
    if (!indexes.find()) {
      return "";
    }
    String order = indexes.group(1);
    long product = 1;
    for (String part : order.split("[,:]", -1)) {
      String[] loop = part.split("\\*", 2);
      if (loop.length == 2) {
        Text.number("each step of indexes", loop[0], 1, (int) Math.min(width, Limits.IDS));
        product *= Text.number("each count of indexes", loop[1], 1, Limits.IDS);
        if (product > width) {
          throw new BadInputException("indexes=" + order + " numbers more objects than there are");
        }
      } else if (part.matches("[a-z].*")) {
        type(part);
      } else {
        Text.number("each of indexes", part, 0, Limits.IDS - 1);
      }
    }
    return "(indexes=" + order + ")";
  }
}
