package dev.pintail.bridge;

import static dev.pintail.procedure.Procedure.Need.FILES;
import static dev.pintail.procedure.Procedure.Need.OWN_COMMIT;
import static dev.pintail.procedure.Procedure.Need.WRITE;

import dev.pintail.bridge.internal.Importer;
import dev.pintail.bridge.internal.Publisher;
import dev.pintail.bridge.internal.view.Format;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.procedure.Procedure;
import java.util.List;

/** The procedures that publish and import tables. Only running one loads the rest of the bridge. */
public final class BridgeProcedures implements Procedure.Provider {
  /** Whether the source of an import is an Iceberg REST catalog, and not a path. */
  public static boolean isCatalogUrl(String source) {
    return Names.fold(source).startsWith("http://") || Names.fold(source).startsWith("https://");
  }

  @Override
  public List<Procedure> procedures() {
    return List.of(
        Procedure.named("publish", "Makes a table readable as a Delta or Iceberg table")
            .required("table")
            .optional("format")
            .named("schema history:boolean")
            .returns(
                "location metadata_file version:int64 snapshot_id:int64 files:int64"
                    + " files_copied:int64")
            .needs(WRITE, OWN_COMMIT)
            .runs(call -> List.of(new Publisher(call).publish())),
        Procedure.named("unpublish", "Deletes what was published of a table")
            .required("table")
            .optional("format")
            .named("schema")
            .returns("location")
            .needs(WRITE, OWN_COMMIT)
            .runs(call -> List.of(RowSet.row(new Publisher(call).remove()))),
        importing("import", "an Iceberg or Delta table")
            .named(Importer.CATALOG_PARAMETERS)
            .runs(call -> Importer.of(call).run(null)),
        importing("iceberg_to_ducklake", "an Iceberg table")
            .named(Importer.CATALOG_PARAMETERS)
            .runs(call -> Importer.of(call).run(Format.ICEBERG)),
        importing("delta_to_ducklake", "a Delta table")
            .runs(call -> Importer.of(call).run(Format.DELTA)));
  }

  private static Procedure.Builder importing(String name, String source) {
    return Procedure.named(name, "Makes a table from " + source)
        .required("source")
        .named("table_name schema copy:boolean history:boolean")
        .returns("schema_name table_name versions:int64 files_in_place:int64 files_copied:int64")
        .needs(WRITE, OWN_COMMIT, FILES);
  }
}
