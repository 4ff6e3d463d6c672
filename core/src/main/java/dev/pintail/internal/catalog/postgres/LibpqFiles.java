package dev.pintail.internal.catalog.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files in which libpq's users keep services, passwords and certificates. */
record LibpqFiles(Map<String, String> environment) {
  /** The default place of a certificate, a key or a revocation list. */
  Path tlsFile(String name) {
    return windowsFolder().orElseGet(() -> home().resolve(".postgresql")).resolve(name);
  }

  /** The settings of a service, from the user's file or else the system's. */
  Map<String, String> service(String name) {
    List<Path> files = new ArrayList<>();
    files.add(
        variable("PGSERVICEFILE")
            .orElseGet(() -> windowsFolder().orElseGet(this::home).resolve(".pg_service.conf")));
    variable("PGSYSCONFDIR").ifPresent(folder -> files.add(folder.resolve("pg_service.conf")));
    for (Path file : files) {
      List<String> lines = lines(file).stream().map(String::strip).toList();
      int heading = lines.indexOf("[" + name + "]");
      if (heading >= 0) {
        return section(file, lines.subList(heading + 1, lines.size()));
      }
    }
    throw ErrorCode.NOT_FOUND.error("The PostgreSQL service is not defined in %s.", files);
  }

  /** From the first line that matches the login's host, port, database and user. */
  Optional<String> password(@Nullable String passfile, List<String> login) {
    Path file =
        passfile != null
            ? Path.of(passfile)
            : windowsFolder()
                .map(folder -> folder.resolve("pgpass.conf"))
                .orElseGet(() -> home().resolve(".pgpass"));
    return lines(file).stream()
        .filter(line -> !line.startsWith("#"))
        .map(LibpqFiles::fields)
        .filter(fields -> fields.size() > login.size() && matches(fields, login))
        .map(fields -> fields.get(login.size()))
        .findFirst();
  }

  private static boolean matches(List<String> fields, List<String> login) {
    return IntStream.range(0, login.size())
        .allMatch(i -> fields.get(i).equals("*") || fields.get(i).equals(login.get(i)));
  }

  private static List<String> fields(String line) {
    List<String> fields = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      if (line.charAt(i) == ':') {
        fields.add(field.toString());
        field.setLength(0);
      } else {
        field.append(line.charAt(line.charAt(i) == '\\' && i + 1 < line.length() ? ++i : i));
      }
    }
    fields.add(field.toString());
    return fields;
  }

  private static Map<String, String> section(Path file, List<String> lines) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String line : lines.stream().takeWhile(next -> !next.startsWith("[")).toList()) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        String[] sides = line.split("=", 2);
        if (sides.length != 2) {
          throw PostgresAddress.malformed("its service in " + file + " has a line without =");
        }
        settings.putIfAbsent(sides[0].strip(), sides[1].strip());
      }
    }
    return settings;
  }

  private static List<String> lines(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (IOException missingOrUnreadable) {
      return List.of();
    }
  }

  private Path home() {
    return variable("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
  }

  private Optional<Path> windowsFolder() {
    return variable("APPDATA").map(folder -> folder.resolve("postgresql"));
  }

  Optional<Path> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(text -> !text.isEmpty()).map(Path::of);
  }
}
