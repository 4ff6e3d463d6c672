package dev.pintail.cli.internal;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a bad command line. A stray argument is never repeated, since it may be a password. */
final class UsageErrors {
  private static final Pattern OPTION_NAME = Pattern.compile("--[a-z-]+|-[A-Za-z]");

  private UsageErrors() {}

  static String describe(ParameterException e) {
    String problem =
        e instanceof UnmatchedArgumentException stray
            ? describe(stray.getUnmatched())
            : e.getMessage() + ".";
    return "%s See '%s --help'."
        .formatted(problem, e.getCommandLine().getCommandSpec().qualifiedName());
  }

  private static String describe(List<String> unmatched) {
    Matcher option = OPTION_NAME.matcher(unmatched.isEmpty() ? "" : unmatched.get(0));
    return option.lookingAt()
        ? "Unknown option '%s'.".formatted(option.group())
        : "Too many arguments. Put quotes around one that has spaces, give SQL with -c or -f, and"
            + " put a command's name first.";
  }
}
