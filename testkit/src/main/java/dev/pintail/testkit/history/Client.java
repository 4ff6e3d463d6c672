package dev.pintail.testkit.history;

/** The two connections that take part in a history. */
public enum Client {
  FIRST,
  SECOND;

  Client other() {
    return this == FIRST ? SECOND : FIRST;
  }
}
