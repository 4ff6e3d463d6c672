package dev.pintail.sql.internal.query;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.pintail.engine.internal.duckdb.StandInFunction;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Learns the filter and the columns of each scan of a query from DuckDB's optimizer, which folds
 * constants and carries conditions through joins, views and CTEs.
 */
final class FilterProbe {
  private static final Pattern COLUMN = Pattern.compile(Scope.PREFIX + "s(\\d+)_(\\d+)");

  /**
   * What a query needs of a scan.
   *
   * @param usesOutput by the output's index
   */
  record Needs(Filter filter, IntPredicate usesOutput) {
    static final Needs EVERYTHING = new Needs(Filter.all(), index -> true);

    Needs or(Needs other) {
      return new Needs(filter.or(other.filter), usesOutput.or(other.usesOutput));
    }
  }

  private final Rewrite rewrite;
  private final Map<Integer, Needs> needs = new HashMap<>();
  private boolean sawUnknownScan;

  FilterProbe(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  /** By slot. Nothing is known of a scan that is missing. */
  Map<Integer, Needs> needs(String template, List<Integer> scans) {
    Map<Integer, String> standIns = new HashMap<>();
    for (int slot : scans) {
      List<Output> outputs = rewrite.scan(slot).outputs;
      List<Field> fields =
          IntStream.range(0, outputs.size())
              .mapToObj(i -> new Field(Scope.PREFIX + "s" + slot + "_" + i, outputs.get(i).type()))
              .toList();
      standIns.put(
          slot,
          StandInFunction.select(
              rewrite.scope, fields, outputs.stream().map(Output::name).toList(), 1_000_000));
    }
    List<String> plans;
    try {
      String query =
          rewrite.slots.fill(
              template, slot -> requireNonNull(standIns.get(slot)), null, new ArrayList<>());
      String explain =
          "EXPLAIN (FORMAT JSON) "
              + (rewrite.hasLongLists ? InLists.split(rewrite.trees, query) : query);
      DuckConnection engine = rewrite.state.engine;
      plans =
          engine.settings().withPlainPlans(() -> engine.query(explain, row -> row.getString(2)));
    } catch (LakeException e) {
      if (rewrite.state.engine.isUsable()) {
        return Map.of(); // The real query will fail as well, with a better message.
      }
      throw e;
    }
    Trees.read(plans.get(plans.size() - 1))
        .getAsJsonArray()
        .forEach(root -> visit(root.getAsJsonObject(), null));
    return sawUnknownScan ? Map.of() : needs;
  }

  private void visit(JsonObject operator, @Nullable JsonObject parent) {
    Trees.objects(operator, "children").forEach(child -> visit(child, operator));
    if (!Names.same(Trees.text(operator, "name").strip(), StandInFunction.NAME)) {
      return;
    }
    Matcher column =
        COLUMN.matcher(String.valueOf(operator.getAsJsonObject("extra_info").get("Projections")));
    if (!column.find()) {
      sawUnknownScan = true;
      return;
    }
    int slot = Integer.parseInt(column.group(1));
    String condition =
        parent != null && Trees.text(parent, "name").equals("FILTER")
            ? Trees.text(parent.getAsJsonObject("extra_info"), "Expression")
            : "";
    Set<Integer> used = new HashSet<>();
    do {
      used.add(Integer.parseInt(column.group(2)));
    } while (column.find());
    // A scan that appears twice must serve both places.
    needs.merge(
        slot,
        new Needs(condition.isEmpty() ? Filter.all() : parse(condition, slot), used::contains),
        Needs::or);
  }

  private Filter parse(String condition, int slot) {
    List<Output> outputs = rewrite.scan(slot).outputs;
    try {
      return new PlanFilter(
              path -> {
                Matcher column = COLUMN.matcher(String.join(".", path));
                boolean ours =
                    column.matches()
                        && Integer.parseInt(column.group(1)) == slot
                        && Integer.parseInt(column.group(2)) < outputs.size();
                return Optional.ofNullable(
                        ours ? outputs.get(Integer.parseInt(column.group(2))).column() : null)
                    .filter(found -> StandInFunction.isNative(found.type()));
              })
          .of(rewrite.trees.parseExpression(condition));
    } catch (LakeException notSql) {
      return Filter.all();
    }
  }
}
