package dev.pintail.cli.internal.shell;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.util.Arrays;

/** The shell's own commands. */
enum DotCommand {
  HELP("", "Show this list"),
  TABLES("", "List the tables and views"),
  SCHEMA("[TABLE]", "Show the columns of one table, or of all"),
  TIMER("on|off", "Show how long each statement takes"),
  FORMAT("table|csv|json", "Choose how results look; csv and json are never cut"),
  READ("FILE", "Run a script"),
  QUIT("", "Leave the shell, as Ctrl-D does");

  private final String parameter;
  private final String purpose;

  DotCommand(String parameter, String purpose) {
    this.parameter = parameter;
    this.purpose = purpose;
  }

  static boolean matches(String input) {
    return input.stripLeading().startsWith(".");
  }

  static DotCommand named(String word) {
    String wanted = Names.same(word, ".exit") ? QUIT.word() : word;
    return Arrays.stream(values())
        .filter(command -> Names.same(command.word(), wanted))
        .findAny()
        .orElseThrow(
            () ->
                ErrorCode.SYNTAX.error("There is no command %s. .help lists the commands.", word));
  }

  static String help() {
    return Arrays.stream(values())
        .map(command -> "%-23s %s\n".formatted(command.usage(), command.purpose))
        .collect(joining());
  }

  String word() {
    return "." + Names.fold(name());
  }

  LakeException misused() {
    return ErrorCode.INVALID_ARGUMENT.error("Usage: " + usage());
  }

  private String usage() {
    return (word() + " " + parameter).strip();
  }
}
