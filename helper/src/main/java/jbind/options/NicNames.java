package jbind.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.topology.Nic;

/** The option {@code nics:mlx5_0/hsn*}: names or globs of the NICs that ranks may get. */
public record NicNames(List<String> patterns) {
  private static final int MOST_CHARS = 128;

  static NicNames parse(String text) {
    List<String> patterns = new ArrayList<>();
    for (String typed : text.split("/", -1)) {
      String pattern = typed.strip();
      if (!isWellFormed(pattern)) {
        throw new BadInputException(
            "option nics cannot take "
                + Text.quote(pattern)
                + "; write names or globs with / between, as in nics:mlx5_0/mlx5_[4-7]");
      }
      patterns.add(pattern);
    }
    return new NicNames(List.copyOf(patterns));
  }

  private static boolean isWellFormed(String pattern) {
    int open = -1;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      if (c == '[' && open < 0) {
        open = i;
      } else if (c == ']' && open >= 0 && i > open + 1) {
        open = -1;
      } else if (c > 'z' || !(Character.isLetterOrDigit(c) || "_.-*?!^".indexOf(c) >= 0)) {
        return false;
      }
    }
    return open < 0 && !pattern.isEmpty() && pattern.length() <= MOST_CHARS;
  }

  /** The NICs that some pattern matches, in their own order. */
  public List<Nic> matching(List<Nic> nics) {
    return select(nics, true);
  }

  /** The NICs that are named in full. */
  public List<Nic> named(List<Nic> nics) {
    return select(nics, false);
  }

  /** Names such as ibP1s0 and ibp1s0 can both exist, so case is ignored only if it must be. */
  private List<Nic> select(List<Nic> nics, boolean withGlobs) {
    boolean[] chosen = new boolean[nics.size()];
    for (String pattern : patterns) {
      boolean glob = pattern.contains("*") || pattern.contains("?") || pattern.contains("[");
      if ((withGlobs || !glob) && !mark(pattern, nics, false, chosen)) {
        mark(pattern.toLowerCase(Locale.ROOT), nics, true, chosen);
      }
    }
    List<Nic> selected = new ArrayList<>();
    for (int i = 0; i < chosen.length; i++) {
      if (chosen[i]) {
        selected.add(nics.get(i));
      }
    }
    return selected;
  }

  private static boolean mark(String pattern, List<Nic> nics, boolean lower, boolean[] chosen) {
    boolean any = false;
    for (int i = 0; i < chosen.length; i++) {
      for (String name : List.of(nics.get(i).name(), nics.get(i).device())) {
        if (matches(pattern, lower ? name.toLowerCase(Locale.ROOT) : name)) {
          chosen[i] = true;
          any = true;
        }
      }
    }
    return any;
  }

  /** The library's globs are regular expressions, which are too slow to load at a launch. */
  private static boolean matches(String pattern, String name) {
    int at = 0;
    int afterStar = -1;
    int resume = 0;
    for (int next = 0; next < name.length(); ) {
      int end = pattern.startsWith("[", at) ? pattern.indexOf(']', at) + 1 : at + 1;
      if (pattern.startsWith("*", at)) {
        afterStar = ++at;
        resume = next;
      } else if (at < pattern.length() && accepts(pattern.substring(at, end), name.charAt(next))) {
        at = end;
        next++;
      } else if (afterStar >= 0) {
        at = afterStar;
        next = ++resume;
      } else {
        return false;
      }
    }
    return pattern.substring(at).replace("*", "").isEmpty();
  }

  /** An item is a character, a question mark, or a set in brackets. */
  private static boolean accepts(String item, char c) {
    if (item.length() == 1) {
      return item.equals("?") || item.charAt(0) == c;
    }
    boolean negated = item.charAt(1) == '!' || item.charAt(1) == '^';
    String set = item.substring(negated ? 2 : 1, item.length() - 1);
    boolean found = false;
    for (int i = 0; i < set.length(); ) {
      int last = i + 2 < set.length() && set.charAt(i + 1) == '-' ? i + 2 : i;
      found |= set.charAt(i) <= c && c <= set.charAt(last);
      i = last + 1;
    }
    return found != negated;
  }

  @Override
  public String toString() {
    return String.join("/", patterns);
  }
}
