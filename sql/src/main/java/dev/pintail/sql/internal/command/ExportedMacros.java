package dev.pintail.sql.internal.command;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.query.EngineMacros;
import dev.pintail.sql.internal.query.MacroText;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Script;
import dev.pintail.sql.internal.syntax.Tokens;
import dev.pintail.storage.LocalFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The committed macros of one of DuckDB's databases. Its catalog functions leave out the defaults
 * of parameters, so they are read from an export of an empty copy.
 */
final class ExportedMacros {
  /** The definition is what follows the name in CREATE MACRO. */
  record Exported(String schema, String name, String definition) {}

  private ExportedMacros() {}

  static List<Exported> of(DuckConnection engine, String database) {
    List<Exported> macros = new ArrayList<>();
    for (ParsedStatement statement : Script.parse(schemaScript(engine, database))) {
      if (statement.command().orElse(null) instanceof ShellParser.CreateMacroContext exported) {
        List<String> path = Tokens.names(exported.qualifiedName());
        String schema = path.size() > 1 ? path.get(path.size() - 2) : Schema.MAIN;
        ShellParser.CreateMacroContext macro =
            EngineMacros.quotedStatement(Tokens.text(exported)).orElse(exported);
        String definition = Tokens.text(macro.overload(0).getStart(), macro.getStop());
        macros.add(new Exported(schema, MacroText.of(macro).name(), definition));
      }
    }
    return macros;
  }

  /** On a connection of its own, as a transaction of DuckDB's can change only one database. */
  private static String schemaScript(DuckConnection engine, String database) {
    String copy = Names.quote(Scope.PREFIX + UUID.randomUUID());
    try (DuckConnection connection = engine.connectAgain()) {
      Path directory = Files.createTempDirectory("pintail-");
      try {
        connection.execute("ATTACH ':memory:' AS %s (HIDDEN true)".formatted(copy));
        connection.execute(
            "COPY FROM DATABASE %s TO %s (SCHEMA)".formatted(Names.quote(database), copy));
        connection.execute(
            "EXPORT DATABASE %s TO %s".formatted(copy, DuckSql.literal(directory.toString())));
        return Files.readString(directory.resolve("schema.sql"));
      } finally {
        LocalFile.deleteScratch(directory);
        connection.tidy("DETACH DATABASE IF EXISTS " + copy);
      }
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.STORAGE, "Cannot write to the temporary directory: " + e, e);
    }
  }
}
