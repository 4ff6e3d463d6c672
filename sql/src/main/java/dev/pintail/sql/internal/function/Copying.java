package dev.pintail.sql.internal.function;

import dev.pintail.engine.internal.upkeep.DuckJobRunner;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Progress;
import dev.pintail.maintenance.LakeCopy;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.sql.internal.session.LakeAttacher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The procedure {@code copy}. */
final class Copying {
  static final List<Field> FIELDS =
      RowSet.fields("catalog data_path snapshot_id:int64 snapshots:int64 files:int64 bytes:int64");

  private Copying() {}

  static List<List<@Nullable Object>> copy(Invocation invocation) {
    invocation.call().check(1, 1, "data_path", "metadata_schema");
    invocation.requireNoTransaction();
    Arguments arguments = invocation.arguments();
    Map<String, String> options = new HashMap<>();
    arguments.named().forEach((name, value) -> options.put(name, value.text(name)));
    String location =
        arguments
            .positional()
            .get(0)
            .text("The copy's location")
            .replaceFirst("(?i)^ducklake:", "");
    DuckConnection engine = invocation.state().engine;
    LakeCopy.Result copy;
    try {
      copy =
          invocation
              .lake()
              .copyTo(
                  new LakeAttacher(invocation.state(), location, options).newLake(),
                  new DuckJobRunner(engine, invocation.lake().storage(), UnaryOperator.identity()),
                  share -> {
                    engine.checkCancelled();
                    engine.report(new Progress("Copying", share));
                  });
    } finally {
      engine.report(null);
    }
    return List.of(
        RowSet.row(
            copy.catalog(),
            copy.dataPath(),
            copy.newestSnapshot(),
            copy.snapshots(),
            copy.files().files(),
            copy.files().bytes()));
  }
}
