package dev.pintail.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pintail.cli.internal.run.ScriptSource;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Outside a UTF-8 locale, as in most containers, Java replaces each non-ASCII byte of an argument.
 * SQL damaged in that way would store the wrong text.
 */
final class Arguments {
  private Arguments() {}

  static String[] asUtf8(String[] args) {
    if (Arrays.stream(args).noneMatch(argument -> argument.contains("\uFFFD"))) {
      return args;
    }
    try {
      List<String> all =
          List.of(Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1));
      String[] restored = new String[args.length];
      for (int i = 0; i < args.length; i++) {
        int position = all.size() - 1 - args.length + i;
        if (position < 0 || !asciiPart(all.get(position)).equals(asciiPart(args[i]))) {
          throw new IOException("The arguments came from a file");
        }
        restored[i] = ScriptSource.decode(all.get(position).getBytes(ISO_8859_1));
      }
      return restored;
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "An argument is not valid UTF-8. Use a UTF-8 locale, such as LC_ALL=C.UTF-8.",
          e);
    }
  }

  private static String asciiPart(String text) {
    return text.replaceAll("\\P{ASCII}", "");
  }
}
