package dev.pintail.sql.command;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.engine.duckdb.DuckJobRunner;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Names;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Relation;
import dev.pintail.model.SortKey;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.sql.grammar.ShellLexer;
import dev.pintail.sql.grammar.ShellParser;
import dev.pintail.sql.grammar.ShellParserBaseVisitor;
import dev.pintail.sql.query.Trees;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.Result;
import dev.pintail.sql.syntax.Tokens;
import dev.pintail.transaction.TableEditor;
import dev.pintail.transaction.Transaction;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** ALTER TABLE and ALTER VIEW. */
final class AlterTable extends ShellParserBaseVisitor<Result> {
  private final Execution execution;
  private final TableEditor editor;

  private AlterTable(Execution execution, TableEditor editor) {
    this.execution = execution;
    this.editor = editor;
  }

  static Result run(Execution execution, ShellParser.AlterContext command) {
    if (command.kind.getType() == ShellLexer.SCHEMA) {
      if (new ObjectCommands(execution).schema(command.qualifiedName()).isPresent()) {
        throw Execution.unsupported("ALTER SCHEMA");
      }
      return execution.passOn();
    }
    LakeName name =
        execution.existing(command.qualifiedName(), command.ifExists() != null).orElse(null);
    if (name == null) {
      return execution.passOnDdl(execution.statement().sql());
    }
    Transaction transaction = execution.writing(name);
    Relation relation =
        ObjectCommands.requireKind(
            transaction.definitions().findRelation(name.name()).orElseThrow(),
            command.kind.getType() == ShellLexer.VIEW);
    if (command.alteration() instanceof ShellParser.RenameRelationContext rename) {
      transaction.objects().rename(relation, Tokens.name(rename.label()));
    } else {
      command.alteration().accept(new AlterTable(execution, transaction.alter(name.name())));
      execution.writer(name).rehouseAfterAlter();
    }
    return Result.NONE;
  }

  @Override
  public Result visitRenameColumn(ShellParser.RenameColumnContext change) {
    editor.renameColumn(Tokens.names(change.qualifiedName()), Tokens.name(change.label()));
    return Result.NONE;
  }

  @Override
  public Result visitAddConstraint(ShellParser.AddConstraintContext change) {
    throw Execution.unsupported("A PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK constraint");
  }

  @Override
  public Result visitAddColumn(ShellParser.AddColumnContext change) {
    List<String> path = Tokens.names(change.columnDefinition().qualifiedName());
    if (change.ifNotExists() == null || editor.find(path).isEmpty()) {
      ColumnSpec spec = new ColumnDefinitions(execution).read(change.columnDefinition());
      if (spec.defaultValue() != null && spec.initialDefault() == null && !spec.type().isNested()) {
        throw Execution.invalid(
            "A column can be added only with a constant default, which the existing rows get. Add"
                + " it, and then use ALTER ... SET DEFAULT for new rows.");
      }
      editor.addColumn(path.subList(0, path.size() - 1), spec);
    }
    return Result.NONE;
  }

  @Override
  public Result visitDropColumn(ShellParser.DropColumnContext change) {
    List<String> path = Tokens.names(change.qualifiedName());
    if (change.ifExists() == null || editor.find(path).isPresent()) {
      editor.dropColumn(path);
    }
    return Result.NONE;
  }

  @Override
  public Result visitSetType(ShellParser.SetTypeContext change) {
    List<String> path = Tokens.names(change.qualifiedName());
    Type type = execution.type(change.type(), String.join(".", path));
    if (change.COLLATE() != null || (change.USING() != null && !isPlainCast(change, path))) {
      throw Execution.unsupported(
          "A change of type with COLLATE, or with USING anything but a cast of the column to that"
              + " type,");
    }
    editor.setType(path, type);
    return Result.NONE;
  }

  /** Tools write out the cast that a change of type implies. */
  private boolean isPlainCast(ShellParser.SetTypeContext change, List<String> path) {
    Trees trees = execution.trees();
    String written = trees.printExpression(trees.parseExpression(Tokens.text(change.rest())));
    String column = path.stream().map(Names::quote).collect(joining("."));
    return Stream.of(column, "CAST(%s AS %s)".formatted(column, Tokens.text(change.type())))
        .map(plain -> trees.printExpression(trees.parseExpression(plain)))
        .anyMatch(plain -> Names.same(plain, written));
  }

  @Override
  public Result visitSetDefault(ShellParser.SetDefaultContext change) {
    Column column = topLevelColumn(change.qualifiedName());
    editor.setDefault(
        column.name(),
        change.rest() == null
            ? null
            : new ColumnDefinitions(execution)
                .readDefault(Tokens.text(change.rest()), column.type())
                .forNewRows());
    return Result.NONE;
  }

  @Override
  public Result visitSetNullability(ShellParser.SetNullabilityContext change) {
    String column = topLevelColumn(change.qualifiedName()).name();
    if (change.DROP() != null) {
      editor.dropNotNull(column);
    } else {
      editor.setNotNull(
          column,
          new DuckJobRunner(execution.engine(), editor.storage(), UnaryOperator.identity())
              ::holdsNull);
    }
    return Result.NONE;
  }

  @Override
  public Result visitSetPartitioning(ShellParser.SetPartitioningContext change) {
    editor.setPartitioning(
        change.item().stream().map(key -> partitionKey(Tokens.text(key))).toList());
    return Result.NONE;
  }

  @Override
  public Result visitSetSorting(ShellParser.SetSortingContext change) {
    editor.setSortKeys(
        change.sortItem().stream()
            .map(
                key ->
                    new SortKey(
                        sortExpression(Tokens.text(key.sortExpression())),
                        key.DESC() != null,
                        key.FIRST() != null))
            .toList());
    return Result.NONE;
  }

  private PartitionSpec.Key partitionKey(String sql) {
    JsonObject expression = execution.trees().parseExpression(sql);
    List<JsonObject> arguments =
        Trees.is(expression, "FUNCTION") ? Trees.arguments(expression) : List.of(expression);
    String transformName =
        Trees.is(expression, "FUNCTION") ? Trees.text(expression, "function_name") : "identity";
    if (Names.same(transformName, "bucket")
        && arguments.size() == 2
        && Trees.literalKind(arguments.get(0)).equals("INTEGER")) {
      transformName = "bucket(" + Trees.literalText(arguments.get(0)) + ")";
      arguments = arguments.subList(1, 2);
    }
    List<String> column =
        arguments.size() == 1 ? Trees.texts(arguments.get(0), "column_names") : List.of();
    Optional<Transform> transform = Transform.fromFormatName(transformName);
    if (transform.isEmpty() || column.size() != 1) {
      throw Execution.invalid(
          "Cannot partition by %s. A key is a top-level column, year(column), month(column), day(column), hour(column) or bucket(count, column), with a count from 1 to %s."
              .formatted(sql, Integer.MAX_VALUE));
    }
    return new PartitionSpec.Key(editor.table().column(column.get(0)).id(), transform.get());
  }

  /** Checks the expression's columns. Its functions may be macros that do not exist yet. */
  private String sortExpression(String sql) {
    JsonObject expression = execution.trees().parseExpression(sql);
    Set<String> columns = new LinkedHashSet<>();
    Set<String> lambdaParameters = new HashSet<>();
    Trees.forEach(
        expression,
        node -> {
          Trees.texts(node, "column_names").stream().findFirst().ifPresent(columns::add);
          if (Trees.is(node, "LAMBDA")) {
            Trees.forEach(
                node.get("lhs"),
                parameter -> lambdaParameters.addAll(Trees.texts(parameter, "column_names")));
          }
          if (Trees.is(node, "SUBQUERY") || Trees.is(node, "WINDOW") || Trees.is(node, "STAR")) {
            throw Execution.invalid(
                "A sort key cannot hold a subquery, a window function or a star.");
          }
        });
    columns.removeAll(lambdaParameters);
    columns.forEach(editor.table()::column);
    if (Trees.is(expression, "CONSTANT")) {
      throw Execution.invalid(
          "A sort key must use a column, and cannot be the constant %s.".formatted(sql));
    }
    return execution.trees().printExpression(expression);
  }

  private Column topLevelColumn(ShellParser.QualifiedNameContext name) {
    if (name.label().size() > 1) {
      throw Execution.unsupported("A default or NOT NULL on a field of a struct");
    }
    return editor.table().column(Tokens.name(name));
  }
}
