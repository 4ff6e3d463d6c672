package dev.pintail.sql.internal.command;

import dev.pintail.engine.Expression;
import dev.pintail.engine.query.DeepValues;
import dev.pintail.model.Names;
import dev.pintail.model.TypeKind;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.syntax.ModifiedValues;
import dev.pintail.sql.internal.syntax.Tokens;
import dev.pintail.sql.internal.syntax.ValuesList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Spells out the casts to VARIANT that a change of one of DuckDB's own tables implies, since only a
 * written cast gets the check of {@link DeepValues}.
 */
final class VariantCasts {
  private final Execution execution;
  private final List<String> columns = new ArrayList<>();

  /** The types that hold a variant, by folded column name. */
  private final Map<String, String> types = new HashMap<>();

  private final List<ParserRuleContext> parts = new ArrayList<>();
  private final List<String> replacements = new ArrayList<>();
  private boolean takesWholeRows;

  VariantCasts(
      Execution execution, ParserRuleContext command, ShellParser.QualifiedNameContext target) {
    this.execution = execution;
    if (command instanceof ShellParser.DeleteContext
        || command instanceof ShellParser.TruncateContext
        || execution.statement().literalInsert().isPresent()) {
      return;
    }
    for (Map.Entry<String, String> column : execution.describe("FROM " + Tokens.text(target))) {
      columns.add(column.getKey());
      if (DeepValues.mayHoldVariant(column.getValue())) {
        types.put(Names.fold(column.getKey()), column.getValue());
      }
    }
    if (!types.isEmpty()) {
      visit(command);
    }
  }

  /** A change of a column's type, with the check that its values need. */
  static String inAlteration(Execution execution, ShellParser.AlterContext command) {
    checkDefaults(execution, command);
    if (command.alteration(0) instanceof ShellParser.SetTypeContext change
        && change.type() != null
        && change.COLLATE() == null
        && DeepValues.mayHoldVariant(execution.typeName(change.type()))) {
      String value = Tokens.text(change.item() == null ? change.qualifiedName() : change.item());
      return Tokens.splice(
          command,
          change,
          Tokens.text(change.getStart(), change.type().getStop())
              + " USING "
              + DeepValues.forVariant(value));
    }
    return execution.statement().sql();
  }

  /** Checks the defaults that a definition gives, as they become variants with no cast. */
  static void checkDefaults(Execution execution, ParserRuleContext part) {
    boolean isDefault =
        part instanceof ShellParser.DefaultValueContext
            || (part instanceof ShellParser.ItemContext
                && part.getParent() instanceof ShellParser.SetDefaultContext);
    if (!isDefault) {
      part.getRuleContexts(ParserRuleContext.class)
          .forEach(inner -> checkDefaults(execution, inner));
    } else {
      check(execution, "SELECT " + Tokens.text(part), (name, position) -> true);
    }
  }

  /**
   * Checks the source's columns that a MERGE action with no list of values may store as variants.
   */
  void checkUnlistedValues(ShellParser.MergeContext merge) {
    if (takesWholeRows) {
      check(
          execution,
          execution.statement().withClause() + "FROM " + Tokens.text(merge.mergeSource()),
          (name, position) ->
              types.containsKey(Names.fold(name))
                  || (position < columns.size()
                      && types.containsKey(Names.fold(columns.get(position)))));
    }
  }

  private static void check(
      Execution execution, String query, BiPredicate<String, Integer> becomesVariant) {
    List<Map.Entry<String, String>> found = execution.describe(query);
    for (int i = 0; i < found.size(); i++) {
      if (found.get(i).getValue().contains(TypeKind.JSON.name())
          && becomesVariant.test(found.get(i).getKey(), i)) {
        String checked = DeepValues.forVariant("#" + (i + 1));
        String rows = execution.rewrite().query(query);
        execution.engine().number("SELECT count(%s) FROM (%s\n)".formatted(checked, rows));
      }
    }
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  /** The text of the command, or of a part of it, with the casts. */
  String text(ParserRuleContext part) {
    int index = parts.indexOf(part);
    return index >= 0
        ? replacements.get(index)
        : part instanceof ShellParser.CommandContext
            ? Tokens.splice(part, parts, replacements)
            : Tokens.text(part);
  }

  private void visit(ParserRuleContext part) {
    if (part instanceof ShellParser.InsertContext insert && insert.query() != null) {
      replace(insert.query(), source(insert));
    } else if (part instanceof ShellParser.MergeInsertContext insert) {
      takesWholeRows |= insert.VALUES() == null;
      castAll(given(Tokens.names(insert.nameList())), insert.item());
    } else if (part instanceof ShellParser.MergeUpdateContext update
        && update.assignments() == null) {
      takesWholeRows = true;
    } else if (part instanceof ShellParser.AssignmentContext assignment) {
      if (assignment.qualifiedName() != null) {
        castAll(Tokens.names(assignment.qualifiedName()), List.of(assignment.value()));
      } else {
        castAll(Tokens.names(assignment.nameList()), assignment.rowItem());
      }
    } else {
      part.getRuleContexts(ParserRuleContext.class).forEach(this::visit);
    }
  }

  private String source(ShellParser.InsertContext insert) {
    String query = Tokens.text(insert.query());
    List<String> given = given(Tokens.names(insert.nameList()));
    ModifiedValues values =
        ModifiedValues.of(execution.statement().tokensOf(insert.query())).orElse(null);
    if (values != null && insert.NAME() == null) {
      return values.values((i, value) -> i < given.size() ? cast(given.get(i), value) : value)
          + values.modifiers();
    }
    if (ValuesList.of(execution.statement().tokensOf(insert.query()))
        .filter(ValuesList::isLong)
        .isPresent()) {
      // As a subquery, its values would have to agree on a type.
      return query;
    }
    List<Map.Entry<String, String>> found =
        execution.describe(execution.statement().withClause() + "FROM (" + query + "\n)");
    StringJoiner list = new StringJoiner(", ", "SELECT ", " FROM (" + query + "\n)");
    for (int i = 0; i < found.size(); i++) {
      String name =
          insert.NAME() == null && i < given.size() ? given.get(i) : found.get(i).getKey();
      list.add(cast(name, "#" + (i + 1)) + " AS " + Names.quote(name));
    }
    return list.toString();
  }

  private List<String> given(List<String> names) {
    return names.isEmpty() ? columns : names;
  }

  private void castAll(List<String> names, List<? extends ParserRuleContext> values) {
    for (int i = 0; i < Math.min(names.size(), values.size()); i++) {
      replace(values.get(i), cast(names.get(i), Tokens.text(values.get(i))));
    }
  }

  private String cast(String column, String value) {
    String type = types.get(Names.fold(column));
    return type == null || Execution.value(value).equals(Expression.DEFAULT)
        ? value
        : "CAST((%s\n) AS %s)".formatted(value, type);
  }

  private void replace(ParserRuleContext part, String replacement) {
    parts.add(part);
    replacements.add(replacement);
  }
}
