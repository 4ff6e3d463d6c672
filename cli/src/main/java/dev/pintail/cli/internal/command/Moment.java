package dev.pintail.cli.internal.command;

/** A snapshot as it is given on the command line: by its id, or by a time. */
final class Moment {
  static final String DESCRIPTION = "A snapshot's id, or a time such as '2026-06-01 14:30'.";

  private Moment() {}

  /** A number or a text, for a {@link LakeCall}. */
  static Object of(String argument) {
    return argument.matches("-?\\d{1,18}") ? Long.valueOf(argument) : argument;
  }
}
