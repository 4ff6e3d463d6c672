package dev.pintail.sql.internal.command;

import dev.pintail.engine.Expression;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.value.ValueText;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.syntax.Tokens;
import dev.pintail.transaction.TableEditor;
import java.util.List;
import java.util.Map;

/** ADD COLUMN, which also gives the rows that exist the column's default. */
record AddColumn(Execution execution, LakeName name, TableEditor editor) {
  void run(ShellParser.ColumnDefinitionContext definition) {
    List<String> path = Tokens.names(definition.qualifiedName());
    List<String> parent = path.subList(0, path.size() - 1);
    ColumnSpec spec = new ColumnDefinitions(execution).read(definition);
    ColumnDefault fallback = spec.defaultValue();
    if (fallback == null || spec.initialDefault() != null) {
      editor.addColumn(parent, spec);
      return;
    }
    boolean isVolatile = execution.isVolatile(fallback.sql());
    if (!isVolatile && ColumnDefault.hasLiterals(spec.type())) {
      Object value = execution.evaluate(fallback.sql(), spec.type());
      String initial = value == null ? null : ValueText.format(spec.type(), value);
      editor.addColumn(
          parent, new ColumnSpec(spec.name(), spec.type(), spec.nullable(), initial, fallback));
    } else if (!parent.isEmpty()) {
      throw Execution.unsupported(
          "On a field of a struct, a default that is nested or differs from row to row");
    } else if (!editor.mayHaveRows()) {
      editor.addColumn(parent, spec);
    } else if (isVolatile) {
      throw new LakeException(
          ErrorCode.INVALID_STATEMENT,
          "\"%s\" cannot be added with a default that differs from row to row: a lake stores one value for all existing rows. Add it without, use ALTER ... SET DEFAULT, and then UPDATE ... SET %s = DEFAULT."
              .formatted(spec.name(), Tokens.text(definition.qualifiedName())));
    } else {
      addAndFill(spec);
    }
  }

  /** The format has no value of such a type for older rows, so they are written anew. */
  private void addAndFill(ColumnSpec spec) {
    editor.addColumn(
        List.of(), new ColumnSpec(spec.name(), spec.type(), true, null, spec.defaultValue()));
    execution.writer(name).rehouseAfterAlter();
    execution
        .writer(name)
        .update(
            new ChangeTarget(execution, name, null, ""),
            Map.of(spec.name(), Expression.DEFAULT),
            null,
            null);
    if (!spec.nullable()) {
      AlterTable.setNotNull(execution, editor, spec.name());
    }
  }
}
