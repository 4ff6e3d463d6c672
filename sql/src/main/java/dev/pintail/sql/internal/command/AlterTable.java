package dev.pintail.sql.internal.command;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Relation;
import dev.pintail.model.SortKey;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.grammar.ShellParserBaseVisitor;
import dev.pintail.sql.internal.query.Trees;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Tokens;
import dev.pintail.transaction.TableEditor;
import dev.pintail.transaction.Transaction;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE and ALTER VIEW. */
public final class AlterTable extends ShellParserBaseVisitor<Result> {
  private final Execution execution;
  private final LakeName name;
  private final TableEditor editor;

  private AlterTable(Execution execution, LakeName name, TableEditor editor) {
    this.execution = execution;
    this.name = name;
    this.editor = editor;
  }

  static Result run(Execution execution, ShellParser.AlterContext command) {
    if (command.kind.getType() == ShellLexer.SCHEMA) {
      if (new ObjectCommands(execution).schema(command.qualifiedName()).isPresent()) {
        throw new LakeException(
            ErrorCode.UNSUPPORTED,
            "ALTER SCHEMA is not supported in a lake, whose catalog holds one version of each"
                + " schema.");
      }
      return execution.passOn();
    }
    LakeName name =
        execution.existing(command.qualifiedName(), command.ifExists() != null).orElse(null);
    if (name == null) {
      return execution.passOnDdl(VariantCasts.inAlteration(execution, command));
    }
    Transaction transaction = execution.writing(name);
    Relation relation =
        ObjectCommands.requireKind(
            transaction.definitions().findRelation(name.name()).orElseThrow(),
            command.kind.getType() == ShellLexer.VIEW);
    if (command.alteration().size() == 1
        && command.alteration(0) instanceof ShellParser.RenameRelationContext rename) {
      transaction.objects().rename(relation, Tokens.name(rename.label()));
      return Result.NONE;
    }
    for (ShellParser.AlterationContext alteration : command.alteration()) {
      alteration.accept(new AlterTable(execution, name, transaction.alter(name.name())));
      execution.writer(name).rehouseAfterAlter();
    }
    return Result.NONE;
  }

  @Override
  public Result visitRenameRelation(ShellParser.RenameRelationContext change) {
    throw Execution.invalid("RENAME TO needs a statement of its own.");
  }

  @Override
  public Result visitDropConstraint(ShellParser.DropConstraintContext change) {
    if (change.ifExists() == null) {
      throw new LakeException(
          ErrorCode.NOT_FOUND,
          "Constraint \"%s\" does not exist: a lake keeps no named constraints. For NOT NULL, use ALTER COLUMN ... DROP NOT NULL."
              .formatted(Tokens.name(change.identifier())));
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
      new AddColumn(execution, name, editor).run(change.columnDefinition());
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
    Type cast = change.USING() == null ? null : plainCast(Tokens.text(change.item()), path);
    Type type =
        change.type() == null ? cast : execution.type(change.type(), String.join(".", path));
    if (type == null && change.item() == null) {
      throw Execution.invalid("A change of type needs the new type.");
    }
    if (type == null
        || change.COLLATE() != null
        || (change.USING() != null
            && !type.equals(cast)
            && !editor.column(path).type().equals(cast))) {
      throw Execution.unsupported(
          "A change of type with COLLATE, or with USING anything but a cast of the column to that"
              + " type,");
    }
    editor.setType(path, type);
    return Result.NONE;
  }

  /**
   * Tools write out the cast that a change of type implies.
   *
   * @return the expression's type if it is the column or a cast of it, and otherwise null
   */
  private @Nullable Type plainCast(String sql, List<String> path) {
    Trees trees = execution.trees();
    JsonObject expression = trees.parseExpression(sql);
    boolean isCast = Trees.is(expression, "CAST");
    List<String> operand =
        Trees.texts(isCast ? expression.getAsJsonObject("child") : expression, "column_names");
    if (!operand.stream()
        .map(Names::fold)
        .toList()
        .equals(path.stream().map(Names::fold).toList())) {
      return null;
    }
    if (!isCast) {
      return editor.column(path).type();
    }
    expression.add("child", trees.parseExpression("NULL"));
    return DuckTypes.require(
        execution
            .engine()
            .describe("SELECT " + trees.printExpression(expression))
            .get(0)
            .getValue(),
        path.get(0));
  }

  @Override
  public Result visitSetDefault(ShellParser.SetDefaultContext change) {
    Column column = topLevelColumn(change.qualifiedName());
    editor.setDefault(
        column.name(),
        change.item() == null
            ? null
            : new ColumnDefinitions(execution)
                .readDefault(Tokens.text(change.item()), column.type())
                .forNewRows());
    return Result.NONE;
  }

  @Override
  public Result visitSetNullability(ShellParser.SetNullabilityContext change) {
    String column = topLevelColumn(change.qualifiedName()).name();
    if (change.DROP() != null) {
      editor.dropNotNull(column);
    } else {
      setNotNull(execution, editor, column);
    }
    return Result.NONE;
  }

  static void setNotNull(Execution execution, TableEditor editor, String column) {
    editor.setNotNull(column, execution.engine().jobRunner(editor.storage())::holdsNull);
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

  private Column topLevelColumn(ShellParser.QualifiedNameContext column) {
    if (column.label().size() > 1) {
      throw Execution.unsupported("A default or NOT NULL on a field of a struct");
    }
    return editor.table().column(Tokens.name(column));
  }
}
