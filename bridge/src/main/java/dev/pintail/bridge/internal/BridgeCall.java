package dev.pintail.bridge.internal;

import dev.pintail.bridge.internal.iceberg.RemoteCatalog;
import dev.pintail.bridge.internal.source.TableImport.Imported;
import dev.pintail.bridge.internal.view.Format;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.Type;
import dev.pintail.sql.internal.function.Arguments;
import dev.pintail.sql.internal.function.FunctionCall;
import dev.pintail.sql.internal.session.SessionState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call of a procedure. Each commits by itself, and none can be rolled back. */
final class BridgeCall {
  private static final List<String> CATALOG_PROPERTIES =
      List.of("token", "credential", "warehouse", "scope", "oauth2_server_uri");

  private final FunctionCall call;
  private final Arguments arguments;
  private final Workbench bench;

  BridgeCall(FunctionCall call, SessionState state) {
    this.call = call;
    this.arguments = call.arguments();
    this.bench =
        new Workbench(call.lake().lake(), state.shared.engine, state.engine::checkCancelled);
    state.transactions.requireWritable(call.lake());
    if (state.transactions.isExplicit()) {
      throw new LakeException(
          ErrorCode.TRANSACTION_STATE,
          "%s cannot run in a transaction, as it could not be rolled back. COMMIT first."
              .formatted(call.name()));
    }
  }

  List<List<@Nullable Object>> publish() {
    call.check(1, 2, "format", "schema", "history");
    Publisher.Published published =
        publisher().publish(call.tableName(), arguments.flag("history", false));
    return List.of(
        RowSet.row(
            published.location(),
            published.metadataFile(),
            published.version(),
            published.snapshotId(),
            published.files(),
            published.copies()));
  }

  List<List<@Nullable Object>> unpublish() {
    call.check(1, 2, "format", "schema");
    return List.of(RowSet.row(publisher().remove(call.tableName())));
  }

  /** With null, the source tells its format. */
  List<List<@Nullable Object>> importFrom(@Nullable Format format) {
    String source =
        arguments.positional().isEmpty() ? "" : arguments.positional().get(0).text("The source");
    boolean remote = format != Format.DELTA && RemoteCatalog.isUrl(source);
    List<String> parameters = new ArrayList<>(List.of("table_name", "schema", "copy", "history"));
    if (remote) {
      parameters.addAll(List.of("source_table", "skip_tables"));
      parameters.addAll(CATALOG_PROPERTIES);
    }
    call.check(1, 1, parameters.toArray(String[]::new));
    Importer importer =
        new Importer(
            bench,
            arguments.flag("copy", true),
            arguments.flag("history", true),
            arguments.text("schema").orElse(null),
            arguments.text("table_name").orElse(null));
    List<Imported> imported;
    if (remote) {
      imported =
          importer.fromCatalog(
              source,
              catalogProperties(),
              arguments.text("source_table").orElse(null),
              skippedTables());
    } else {
      boolean delta = (format == null ? Importer.formatOf(bench, source) : format) == Format.DELTA;
      imported = List.of(delta ? importer.fromDelta(source) : importer.fromIceberg(source));
    }
    return imported.stream()
        .map(
            table ->
                RowSet.row(
                    table.table().schema(),
                    table.table().name(),
                    table.versions(),
                    table.inPlace(),
                    table.copied()))
        .toList();
  }

  private Publisher publisher() {
    Optional<String> named = arguments.text("format");
    if (named.isPresent() == (arguments.positional().size() == 2)) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "Give the format once: format => 'delta' or format => 'iceberg'.");
    }
    return new Publisher(
        bench,
        Format.named(named.orElseGet(() -> arguments.positional().get(1).text("The format"))));
  }

  private Map<String, String> catalogProperties() {
    Map<String, String> properties = new HashMap<>();
    CATALOG_PROPERTIES.forEach(
        name ->
            arguments.text(name).ifPresent(value -> properties.put(name.replace('_', '-'), value)));
    return properties;
  }

  private List<String> skippedTables() {
    return arguments
        .find("skip_tables")
        .map(
            list ->
                ((List<?>) list.required(Type.list(Type.VARCHAR), "skip_tables"))
                    .stream().map(String::valueOf).toList())
        .orElse(List.of());
  }
}
