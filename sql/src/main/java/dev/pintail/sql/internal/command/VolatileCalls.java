package dev.pintail.sql.internal.command;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.query.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds calls of DuckDB's functions that give another value each time. */
final class VolatileCalls {
  /** They are the same in every database. */
  private static volatile @Nullable Set<String> functions;

  private VolatileCalls() {}

  static Optional<String> firstIn(DuckConnection engine, JsonObject tree) {
    List<String> called = new ArrayList<>();
    Trees.forEach(tree, node -> called.add(Names.fold(Trees.text(node, "function_name"))));
    return called.stream()
        .filter(name -> !name.isEmpty() && functions(engine).contains(name))
        .findFirst();
  }

  private static Set<String> functions(DuckConnection engine) {
    Set<String> known = functions;
    if (known == null) {
      // error() is listed only so that it is not evaluated early.
      known =
          Set.copyOf(
              engine.query(
                  "SELECT function_name FROM system.main.duckdb_functions() WHERE stability ="
                      + " 'VOLATILE' AND function_name <> 'error'",
                  row -> row.getString(1)));
      functions = known;
    }
    return known;
  }
}
