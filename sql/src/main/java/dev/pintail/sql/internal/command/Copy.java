package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.RowShape;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** COPY between a file and a table or query. */
record Copy(Execution execution) {
  private static final String USE_LOAD =
      "\n"
          + "COPY takes columns by position, and values in SQL's own spelling. ducklake_load reads"
          + " files as people save them.";

  Result run(ShellParser.CopyContext command) {
    if (command.copied != null) {
      return execution.passOn(
          Tokens.splice(
              command, command.copied, execution.rewrite().query(Tokens.text(command.copied))));
    }
    if (command.direction.getType() == ShellLexer.TO) {
      String columns =
          command.nameList() == null
              ? "*"
              : Tokens.names(command.nameList()).stream().map(Names::quote).collect(joining(", "));
      String query =
          execution
              .rewrite()
              .query("SELECT " + columns + " FROM " + Tokens.text(command.qualifiedName()));
      return execution.passOn("COPY (%s) TO %s".formatted(query, Tokens.text(command.file)));
    }
    LakeName name = execution.existing(command.qualifiedName(), false).orElse(null);
    String file = withPipeCopied(execution.statement().tokensOf(command.file));
    if (name == null) {
      return execution.passOn(Tokens.splice(command, command.file, file));
    }
    // Through a table of DuckDB's, so that every option of COPY means what it means there.
    RowShape shape =
        RowShape.of(execution.writing(name).table(name.name()), Tokens.names(command.nameList()));
    Stream<String> columns =
        shape.given().stream().map(column -> Names.quote(column.name()) + " " + column.type());
    String staging = execution.scope().table(columns.collect(joining(", ")));
    try {
      execution.engine().execute("COPY " + staging + " FROM " + file);
    } catch (LakeException e) {
      throw e.code() == ErrorCode.INVALID_VALUE
          ? new LakeException(e.code(), e.getMessage() + USE_LOAD, e)
          : e;
    }
    return Result.changed(execution.writer(name).insert(shape, "FROM " + staging));
  }

  /** What follows FROM: the file, and then options. */
  private String withPipeCopied(List<Token> tokens) {
    int end = Math.min(tokens.size(), Tokens.closingIndex(tokens, 0) + 1);
    Token first = tokens.get(0);
    boolean isComputed = end > 1 || first.getType() == ShellLexer.ESCAPE_STRING;
    String file =
        isComputed
            ? String.valueOf(execution.evaluate(Tokens.text(tokens.subList(0, end)), Type.VARCHAR))
            : Names.same(first.getText(), "stdin") ? "/dev/stdin" : Tokens.value(first);
    Optional<String> copy = execution.state().pipes.copyOf(file, true);
    return copy.isEmpty()
        ? Tokens.text(tokens)
        : DuckSql.literal(copy.get()) + " " + Tokens.text(tokens.subList(end, tokens.size()));
  }
}
