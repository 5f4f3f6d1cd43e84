package jbind.topology.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.base.Text;

/** One level of a synthetic description, as {@code core:8}, with the NUMA nodes attached to it. */
final class SyntheticLevel {
  static final int LEVELS = 14;
  private static final Pattern ITEM =
      Pattern.compile(
          "\\G ?(?:(?:\\[(?:numa(?:node)?|node)|(?:(?<type>[a-z][a-z0-9]*):)?(?<count>\\d+)|^)"
              + "(?:\\((?<attributes>[^()]*)\\))?\\]?)(?= |\\[|$)");
  private static final Pattern INDEXES = Pattern.compile("indexes=(\\S*)");
  private static final List<String> TYPES =
      List.of("package", "die", "numanode", "core", "pu", "group", "l3", "l2", "l1", "l4", "l5");
  private static final Map<String, String> ALIASES =
      Map.of("socket", "package", "node", "numanode", "tile", "group", "module", "group");

  /** How many the whole node has. */
  final int width;

  String type;
  String indexes = "";
  int numas;
  String numaIndexes = "";

  private SyntheticLevel(String type, int width) {
    this.type = type;
    this.width = width;
  }

  /** The machine comes first, and its CPUs last. */
  static List<SyntheticLevel> parse(String description) {
    if (description.length() > Limits.OPTION_CHARS) {
      throw new BadInputException("it is longer than " + Limits.OPTION_CHARS + " characters");
    }
    String words = description.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    String text = words.replaceAll(" ?: ?", ":");
    List<SyntheticLevel> levels = new ArrayList<>(List.of(new SyntheticLevel("machine", 1)));
    int end = 0;
    for (Matcher item = ITEM.matcher(text); item.find(); end = item.end()) {
      SyntheticLevel above = levels.get(levels.size() - 1);
      Matcher indexes = INDEXES.matcher(String.valueOf(item.group("attributes")));
      String order = indexes.find() ? indexes.group(1) : "";
      if (item.group("count") != null) {
        int width = above.width * Text.number("each count", item.group("count"), 1, Limits.IDS);
        if (width > Limits.IDS) {
          throw new BadInputException("it has more than " + Limits.IDS + " CPUs");
        }
        levels.add(
            new SyntheticLevel(item.group("type") == null ? "" : type(item.group("type")), width));
        levels.get(levels.size() - 1).indexes = order;
      } else if (item.group().contains("[")) {
        above.numas++;
        above.numaIndexes = order.isEmpty() ? above.numaIndexes : order;
      }
    }
    if (end < text.length()) {
      throw new BadInputException(Text.quote(text.substring(end).strip()) + " is not TYPE:COUNT");
    }
    complete(levels);
    return levels;
  }

  /** The full name of a type, which may be cut short or, for a cache, say more. */
  static String type(String typed) {
    String name = typed.replaceFirst("^(l\\d)[diu]?(cache)?$|^(group)\\d+$", "$1$3");
    for (String type : TYPES) {
      if (name.length() >= 2 && type.startsWith(ALIASES.getOrDefault(name, name))) {
        return type;
      }
    }
    throw new BadInputException(
        "there is no level " + Text.quote(name) + " (nearest: " + Text.nearest(name, TYPES) + ")");
  }

  private static void complete(List<SyntheticLevel> levels) {
    if (levels.size() > LEVELS + 1) {
      throw new BadInputException("it has more than " + LEVELS + " levels");
    }
    SyntheticLevel last = levels.get(levels.size() - 1);
    if (!List.of("", "pu").contains(last.type)) {
      throw new BadInputException("it must end with pu, the CPUs of each core");
    }
    last.type = "pu";
    List<SyntheticLevel> inner = levels.subList(1, levels.size() - 1);
    if (inner.stream().allMatch(level -> level.type.isEmpty())) {
      name(inner, levels.stream().anyMatch(level -> level.numas > 0));
    }
    Set<String> seen = new HashSet<>(Set.of("pu"));
    for (SyntheticLevel level : inner) {
      if (level.type.isEmpty()) {
        throw new BadInputException("it names some levels and not others");
      }
      if (!seen.add(level.type) && !level.type.matches("group|l[12]")) {
        throw new BadInputException("it has the level " + level.type + " twice");
      }
      if (level.type.equals("numanode")) {
        level.numas++;
        level.numaIndexes = level.indexes;
      }
    }
  }

  /** Names bare numbers as hwloc does: the more there are, the more types are used. */
  private static void name(List<SyntheticLevel> levels, boolean hasNuma) {
    List<String> types =
        new ArrayList<>(List.of("package", "numanode", "l3", "l2", "l1", "group", "core"));
    if (hasNuma) {
      types.remove("numanode");
    }
    for (String dispensable : List.of("group", "l3", "l1", "l2", "core", "package", "numanode")) {
      if (types.size() > levels.size()) {
        types.remove(dispensable);
      }
    }
    types.addAll(0, Collections.nCopies(levels.size() - types.size(), "group"));
    for (int i = 0; i < levels.size(); i++) {
      levels.get(i).type = types.get(i);
    }
  }

  /** Its type in XML, as far as that matters to a plan. */
  String objectType() {
    return switch (type) {
      case "package", "core", "pu" -> type;
      case "l3" -> "L3Cache";
      default -> "Group";
    };
  }
}
