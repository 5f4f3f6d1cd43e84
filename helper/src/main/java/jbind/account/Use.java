package jbind.account;

import java.util.Locale;

/**
 * What a core's second went into. Each second has exactly one. Records keep these by their order,
 * so add new ones at the end.
 */
public enum Use {
  USEFUL,
  IMBALANCE,
  COMMUNICATION,
  FILES,
  START_UP,
  SERIAL,
  CROWDED,
  NEIGHBOURS,
  IDLE,
  PAGING,
  UNUSED,
  UNEXPLAINED;

  static final Use[] ALL = values();

  /** As summaries and JSON have it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isCause() {
    return this != USEFUL && this != UNEXPLAINED;
  }

  /** Whether a rank that spends its time so is one that others can be waiting for. */
  boolean holdsOthersUp() {
    return this != COMMUNICATION && this != START_UP;
  }
}
