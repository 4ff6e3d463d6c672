package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.internal.session.LakeSettings;
import dev.pintail.sql.internal.session.Place;
import java.util.List;
import java.util.Set;

/** Rewrites the scalar functions whose answer DuckDB does not have. */
final class ScalarCalls {
  private ScalarCalls() {}

  static boolean isOurs(String foldedName) {
    return Set.of(
            "murmur3_32", "current_schema", "current_schemas", "in_search_path", "current_setting")
        .contains(foldedName);
  }

  static boolean rewrite(Rewrite rewrite, JsonObject call) {
    List<JsonObject> arguments = Trees.arguments(call);
    return switch (Names.fold(Trees.text(call, "function_name"))) {
      case "murmur3_32" -> {
        Trees.setPath(
            call, List.of(rewrite.scope.macro("murmur3_32", DuckTypes.hashMacro(), false)));
        yield true;
      }
      case "current_schema" -> arguments.isEmpty() && currentSchema(rewrite, call);
      case "current_database", "current_catalog" ->
          arguments.isEmpty()
              && BuiltIns.areHidden(rewrite.state)
              && rewrite.trees.replace(
                  call, DuckSql.literal(rewrite.state.searchPath.get(0).database()));
      case "current_schemas", "in_search_path" -> searchPath(rewrite, call);
      case "current_setting" ->
          arguments.size() == 1
              && Trees.literalKind(arguments.get(0)).equals("STRING")
              && setting(rewrite, call, Trees.literalText(arguments.get(0)));
      default -> false;
    };
  }

  /** For {@code current_schema} without brackets. */
  static boolean rewriteKeyword(Rewrite rewrite, JsonObject reference) {
    List<String> names = Trees.columnNames(reference);
    return names.size() == 1
        && Names.same(names.get(0), "current_schema")
        && currentSchema(rewrite, reference);
  }

  private static boolean currentSchema(Rewrite rewrite, JsonObject node) {
    Place current = rewrite.state.searchPath.get(0);
    return (rewrite.state.shared.lake(current.database()).isPresent()
            || BuiltIns.areHidden(rewrite.state))
        && rewrite.trees.replace(node, DuckSql.literal(current.schema()));
  }

  /** DuckDB's own search path has {@code main} in place of any schema of a lake. */
  private static boolean searchPath(Rewrite rewrite, JsonObject call) {
    List<Place> path = rewrite.state.searchPath;
    if (!BuiltIns.areHidden(rewrite.state)
        && path.stream().allMatch(place -> place.schema().equals(Schema.MAIN))) {
      return false;
    }
    String name = Names.fold(Trees.text(call, "function_name"));
    String schemas =
        path.stream().map(place -> DuckSql.literal(place.schema())).collect(joining(", "));
    String definition =
        name.equals("current_schemas")
            ? "(implicit) AS CASE WHEN implicit THEN ['main', %1$s, 'main', 'main', 'pg_catalog'] ELSE [%1$s] END"
                .formatted(schemas)
            : path.stream()
                .map(
                    place ->
                        " OR (lower(d) = lower(%s) AND lower(s) = lower(%s))"
                            .formatted(
                                DuckSql.literal(place.database()), DuckSql.literal(place.schema())))
                .collect(joining("", "(d, s) AS system.main.in_search_path(d, s)", ""));
    Trees.setPath(call, List.of(rewrite.scope.macro(name, definition, false)));
    return true;
  }

  private static boolean setting(Rewrite rewrite, JsonObject node, String name) {
    if (Names.same(name, "schema")) {
      return currentSchema(rewrite, node);
    }
    List<Place> path = rewrite.state.searchPath;
    if (Names.same(name, "search_path")
        && path.stream()
            .anyMatch(place -> rewrite.state.shared.lake(place.database()).isPresent())) {
      return rewrite.trees.replace(
          node,
          DuckSql.literal(
              path.stream()
                  .map(
                      place ->
                          Names.quoteIfNeeded(place.database())
                              + "."
                              + Names.quoteIfNeeded(place.schema()))
                  .collect(joining(","))));
    }
    return LakeSettings.Setting.find(name)
        .map(
            setting ->
                rewrite.trees.replace(
                    node,
                    DuckSql.cast(
                        DuckSql.literal(rewrite.state.shared.settings.get(setting)),
                        setting.type())))
        .orElse(false);
  }
}
