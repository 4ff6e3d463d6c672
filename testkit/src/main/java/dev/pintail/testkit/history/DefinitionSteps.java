package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up DDL. Names come from short lists, so that a new object often takes an old one's. */
final class DefinitionSteps {
  private static final List<String> TABLE_NAMES = List.of("t", "u", "v");
  private static final List<String> COLUMN_NAMES = List.of("a", "b", "c", "d", "e", "f");
  private static final List<ColumnType> TYPES =
      Stream.concat(
              Stream.of(ColumnType.values()),
              Stream.of(ColumnType.INTEGER, ColumnType.VARCHAR, ColumnType.STRUCT))
          .toList();
  private static final int MAX_TABLES = 2;
  private static final int MAX_DEPTH = 2;

  private final Dice dice;

  DefinitionSteps(Dice dice) {
    this.dice = dice;
  }

  Step random(LakeState state) {
    while (true) {
      Optional<Step> step = state.tables().isEmpty() ? create(state) : attempt(state);
      if (step.isPresent()) {
        return step.get();
      }
    }
  }

  private Optional<Step> attempt(LakeState state) {
    Table table = dice.pick(state.tables());
    return switch (dice.below(22)) {
      case 0, 1, 2 -> addColumn(table);
      case 3, 4 -> addField(table);
      case 5, 6, 7 -> dropColumn(table);
      case 8, 9 -> renameColumn(table);
      case 10, 11, 12 -> widen(table);
      case 13 -> setDefault(table);
      case 14, 15, 16 -> Optional.of(partition(table));
      case 17, 18 -> Optional.of(sort(table));
      case 19 -> renameTable(state, table);
      case 20 -> create(state);
      default -> Optional.of(dice.percent(50) ? drop(table) : replace(table));
    };
  }

  private Optional<Step> create(LakeState state) {
    return freeName(TABLE_NAMES, state.names())
        .filter(name -> state.tables().size() < MAX_TABLES)
        .map(this::newTable)
        .map(
            table ->
                new Step(
                    Step.Kind.NAME,
                    "CREATE TABLE " + definition(table),
                    Set.of(table.id()),
                    lake -> lake.with(table)));
  }

  private Step replace(Table old) {
    Table table = newTable(old.name());
    return new Step(
        Step.Kind.NAME,
        "CREATE OR REPLACE TABLE " + definition(table),
        Set.of(old.id(), table.id()),
        lake -> lake.without(old.id()).with(table));
  }

  private static Step drop(Table table) {
    return new Step(
        Step.Kind.NAME,
        "DROP TABLE " + table.sql(),
        Set.of(table.id()),
        lake -> lake.without(table.id()));
  }

  private Optional<Step> renameTable(LakeState state, Table table) {
    return freeName(TABLE_NAMES, state.names())
        .map(
            name ->
                Step.on(
                    table,
                    Step.Kind.NAME,
                    "ALTER TABLE " + table.sql() + " RENAME TO " + name,
                    target -> target.named(name)));
  }

  private Optional<Step> addColumn(Table table) {
    return freeColumnName(table.columns())
        .map(name -> newColumn(name, 0, true))
        .map(
            column ->
                alter(
                    table,
                    "ADD COLUMN " + column.name() + " " + column.definitionSql(),
                    target -> target.withColumns(plus(target.columns(), column))));
  }

  private Optional<Step> addField(Table table) {
    return anyPath(table, path -> path.last().type() == ColumnType.STRUCT)
        .flatMap(
            path ->
                freeColumnName(path.last().fields())
                    .map(name -> newColumn(name, path.steps().size(), true))
                    .map(
                        field ->
                            alterColumn(
                                table,
                                "ADD COLUMN %s.%s %s"
                                    .formatted(path.sql(), field.name(), field.definitionSql()),
                                path.last(),
                                struct -> struct.withFields(plus(struct.fields(), field)))));
  }

  private Optional<Step> dropColumn(Table table) {
    return anyPath(
            table,
            path ->
                siblings(table, path).size() > 1
                    && !table.partitioning().containsKey(path.last().id())
                    && !table.sorting().containsKey(path.last().id()))
        .map(
            path -> {
              String action = "DROP COLUMN " + path.sql();
              Column dropped = path.last();
              Column parent = path.parent();
              return parent == null
                  ? alter(
                      table, action, target -> target.withColumns(minus(target.columns(), dropped)))
                  : alterColumn(
                      table,
                      action,
                      parent,
                      struct -> struct.withFields(minus(struct.fields(), dropped)));
            });
  }

  private Optional<Step> renameColumn(Table table) {
    ColumnPath path = dice.pick(table.paths());
    return freeColumnName(siblings(table, path))
        .map(
            name ->
                alterColumn(
                    table,
                    "RENAME COLUMN " + path.sql() + " TO " + name,
                    path.last(),
                    column -> column.named(name)));
  }

  private Optional<Step> widen(Table table) {
    return anyPath(table, path -> !path.last().type().wider().isEmpty())
        .map(
            path -> {
              ColumnType wider = dice.pick(path.last().type().wider());
              UnaryOperator<Column> edit = column -> column.typed(wider);
              Column root = path.root().edit(path.last().id(), edit);
              return alterColumn(
                  table, "ALTER " + root.name() + " SET TYPE " + root.typeSql(), path.last(), edit);
            });
  }

  private Optional<Step> setDefault(Table table) {
    return anyPath(table, path -> path.parent() == null && path.last().type().isScalar())
        .map(
            path -> {
              ColumnType type = path.last().type();
              Long value = randomDefault(type);
              return alterColumn(
                  table,
                  "ALTER "
                      + path.sql()
                      + (value == null ? " DROP DEFAULT" : " SET DEFAULT " + type.literal(value)),
                  path.last(),
                  column -> column.defaultingTo(value));
            });
  }

  private Step partition(Table table) {
    Map<Integer, String> keys =
        randomKeys(
            table,
            type ->
                type.isTemporal()
                    ? List.of("%s", "year(%s)", "month(%s)", "day(%s)", "bucket(3, %s)")
                    : List.of("%s", "%s", "bucket(2, %s)", "bucket(3, %s)"));
    return alter(
        table, layoutSql(table, "PARTITIONED", keys), target -> target.partitionedBy(keys));
  }

  private Step sort(Table table) {
    Map<Integer, String> keys =
        randomKeys(table, type -> List.of("%s", "%s DESC", "%s ASC NULLS FIRST"));
    return alter(table, layoutSql(table, "SORTED", keys), target -> target.sortedBy(keys));
  }

  private Map<Integer, String> randomKeys(Table table, Function<ColumnType, List<String>> forms) {
    Map<Integer, String> keys = new LinkedHashMap<>();
    if (dice.percent(80)) {
      List<Column> scalars =
          table.columns().stream().filter(column -> column.type().isScalar()).toList();
      dice.some(scalars, dice.percent(70) ? 1 : 2)
          .forEach(column -> keys.put(column.id(), dice.pick(forms.apply(column.type()))));
    }
    return keys;
  }

  private static String layoutSql(Table table, String word, Map<Integer, String> keys) {
    return keys.isEmpty()
        ? "RESET " + word + " BY"
        : table.columns().stream()
            .filter(column -> keys.containsKey(column.id()))
            .map(column -> keys.getOrDefault(column.id(), "").formatted(column.name()))
            .collect(joining(", ", "SET " + word + " BY (", ")"));
  }

  private Table newTable(String name) {
    return new Table(dice.newId(), name, newColumns(0), Map.of(), Map.of(), new TreeMap<>());
  }

  private List<Column> newColumns(int depth) {
    return COLUMN_NAMES.subList(0, dice.between(depth == 0 ? 2 : 1, 3)).stream()
        .map(name -> newColumn(name, depth, depth == 0))
        .toList();
  }

  private Column newColumn(String name, int depth, boolean mayHaveDefault) {
    ColumnType type = dice.pick(TYPES);
    if (type == ColumnType.STRUCT && depth >= MAX_DEPTH) {
      type = ColumnType.INTEGER;
    }
    List<Column> fields = type == ColumnType.STRUCT ? newColumns(depth + 1) : List.of();
    Long value = mayHaveDefault && type.isScalar() ? randomDefault(type) : null;
    return new Column(dice.newId(), name, type, fields, value, value);
  }

  private @Nullable Long randomDefault(ColumnType type) {
    return dice.percent(60) ? type.randomValue(dice) : null;
  }

  private static String definition(Table table) {
    return table.columns().stream()
        .map(column -> ", " + column.name() + " " + column.definitionSql())
        .collect(joining("", table.sql() + " (k BIGINT NOT NULL", ")"));
  }

  private static Step alter(Table table, String action, UnaryOperator<Table> edit) {
    return Step.on(table, Step.Kind.ALTER, "ALTER TABLE " + table.sql() + " " + action, edit);
  }

  private static Step alterColumn(
      Table table, String action, Column column, UnaryOperator<Column> edit) {
    return alter(table, action, target -> target.editColumn(column.id(), edit));
  }

  private Optional<ColumnPath> anyPath(Table table, Predicate<ColumnPath> wanted) {
    return dice.some(table.paths().stream().filter(wanted).toList(), 1).stream().findFirst();
  }

  private static List<Column> siblings(Table table, ColumnPath path) {
    Column parent = path.parent();
    return parent == null ? table.columns() : parent.fields();
  }

  private Optional<String> freeColumnName(List<Column> siblings) {
    return freeName(COLUMN_NAMES, siblings.stream().map(Column::name).toList());
  }

  private Optional<String> freeName(List<String> names, List<String> taken) {
    List<String> free = new ArrayList<>(names);
    free.removeAll(taken);
    return dice.some(free, 1).stream().findFirst();
  }

  private static List<Column> plus(List<Column> columns, Column added) {
    return Stream.concat(columns.stream(), Stream.of(added)).toList();
  }

  private static List<Column> minus(List<Column> columns, Column dropped) {
    return columns.stream().filter(column -> column.id() != dropped.id()).toList();
  }
}
