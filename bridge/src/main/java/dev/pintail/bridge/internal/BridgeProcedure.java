package dev.pintail.bridge.internal;

import dev.pintail.bridge.internal.view.Format;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.sql.internal.function.FunctionCall;
import dev.pintail.sql.internal.function.Procedure;
import dev.pintail.sql.internal.session.SessionState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The procedures that the SQL layer finds as services. Only running one loads the bridge. */
public abstract class BridgeProcedure implements Procedure {
  private static final String IMPORTED =
      "schema_name table_name versions:int64 files_in_place:int64 files_copied:int64";

  private final String name;
  private final String columns;

  private BridgeProcedure(String name, String columns) {
    this.name = name;
    this.columns = columns;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Field> columns() {
    return RowSet.fields(columns);
  }

  /** {@code ducklake_publish}. */
  public static final class Publish extends BridgeProcedure {
    public Publish() {
      super(
          "publish",
          "location metadata_file version:int64 snapshot_id:int64 files:int64 files_copied:int64");
    }

    @Override
    public List<List<@Nullable Object>> run(FunctionCall call, SessionState state) {
      return new BridgeCall(call, state).publish();
    }
  }

  /** {@code ducklake_unpublish}. */
  public static final class Unpublish extends BridgeProcedure {
    public Unpublish() {
      super("unpublish", "location");
    }

    @Override
    public List<List<@Nullable Object>> run(FunctionCall call, SessionState state) {
      return new BridgeCall(call, state).unpublish();
    }
  }

  /** {@code ducklake_import}, which tells the source's format by itself. */
  public static final class Import extends BridgeProcedure {
    public Import() {
      super("import", IMPORTED);
    }

    @Override
    public List<List<@Nullable Object>> run(FunctionCall call, SessionState state) {
      return new BridgeCall(call, state).importFrom(null);
    }
  }

  /** {@code iceberg_to_ducklake}. */
  public static final class FromIceberg extends BridgeProcedure {
    public FromIceberg() {
      super("iceberg_to_ducklake", IMPORTED);
    }

    @Override
    public List<List<@Nullable Object>> run(FunctionCall call, SessionState state) {
      return new BridgeCall(call, state).importFrom(Format.ICEBERG);
    }
  }

  /** {@code delta_to_ducklake}. */
  public static final class FromDelta extends BridgeProcedure {
    public FromDelta() {
      super("delta_to_ducklake", IMPORTED);
    }

    @Override
    public List<List<@Nullable Object>> run(FunctionCall call, SessionState state) {
      return new BridgeCall(call, state).importFrom(Format.DELTA);
    }
  }
}
