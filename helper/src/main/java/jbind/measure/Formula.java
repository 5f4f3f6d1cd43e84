package jbind.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The arithmetic of a LIKWID metric, such as {@code 1.0E-06*(PMC0+PMC1)/time}. */
final class Formula {
  private static final Pattern TOKEN =
      Pattern.compile("[\\d.]+(?:[eE][-+]?\\d+)?|[A-Za-z_][\\w:=]*|\\S");
  private static final int DEEPEST = 50;

  private final List<String> tokens;
  private ToDoubleFunction<String> values;
  private int at;

  Formula(String text) {
    tokens = TOKEN.matcher(text).results().map(MatchResult::group).toList();
  }

  /** The counters and other variables in it, without their options. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    for (String token : tokens) {
      if (Character.isLetter(token.charAt(0))) {
        names.add(token.split(":", -1)[0]);
      }
    }
    return names;
  }

  /** NaN if a name's value is, or if the formula uses more than the four operations. */
  double evaluate(ToDoubleFunction<String> valueOfName) {
    values = valueOfName;
    at = 0;
    double value = sum(0);
    return at == tokens.size() && Math.abs(value) < Quantity.LARGEST ? value : Double.NaN;
  }

  private double sum(int depth) {
    double value = product(depth);
    while (take("+") || take("-")) {
      value += (tokens.get(at - 1).equals("+") ? 1 : -1) * product(depth);
    }
    return value;
  }

  private double product(int depth) {
    double value = factor(depth);
    while (take("*") || take("/")) {
      value = tokens.get(at - 1).equals("*") ? value * factor(depth) : value / factor(depth);
    }
    return value;
  }

  private double factor(int depth) {
    if (at == tokens.size() || depth > DEEPEST) {
      return Double.NaN;
    }
    if (take("-")) {
      return -factor(depth + 1);
    }
    if (take("(")) {
      double inside = sum(depth + 1);
      return take(")") ? inside : Double.NaN;
    }
    String token = tokens.get(at++);
    return Character.isLetter(token.charAt(0))
        ? values.applyAsDouble(token.split(":", -1)[0])
        : Quantity.number(token);
  }

  private boolean take(String token) {
    boolean next = at < tokens.size() && tokens.get(at).equals(token);
    at += next ? 1 : 0;
    return next;
  }
}
