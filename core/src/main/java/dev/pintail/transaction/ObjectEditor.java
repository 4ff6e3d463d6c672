package dev.pintail.transaction;

import dev.pintail.internal.transaction.ColumnRules;
import dev.pintail.internal.transaction.Workspace;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Macro;
import dev.pintail.model.MacroId;
import dev.pintail.model.Names;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Relation;
import dev.pintail.model.Schema;
import dev.pintail.model.SchemaId;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.TableName;
import dev.pintail.model.View;
import dev.pintail.model.ViewId;
import dev.pintail.model.file.LakePaths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Creates, renames and drops the objects of a lake, within a transaction. */
public final class ObjectEditor {
  private final Workspace workspace;

  ObjectEditor(Workspace workspace) {
    workspace.requireWritable();
    this.workspace = workspace;
  }

  public Schema createSchema(String name) {
    ColumnRules.checkName(name, "schema");
    if (workspace.definitions.findSchema(name).isPresent()) {
      throw new LakeException(
          ErrorCode.ALREADY_EXISTS, "Schema \"%s\" already exists.".formatted(name));
    }
    UUID uuid = LakePaths.newUuid();
    Schema schema =
        new Schema(
            new SchemaId(workspace.provisionalId()),
            uuid,
            name,
            LakePaths.childDirectory(workspace.catalog.dataPath(), name, uuid));
    workspace.define(workspace.definitions.with(schema));
    return schema;
  }

  /** Drops a schema, which must be empty unless {@code cascade}. */
  public void dropSchema(String name, boolean cascade) {
    Definitions definitions = workspace.definitions;
    Schema schema = definitions.schema(name);
    List<String> contents = definitions.namesIn(schema.id());
    if (!cascade && !contents.isEmpty()) {
      throw new LakeException(
          ErrorCode.IN_USE,
          "Cannot drop schema \"%s\", as there are entries that depend on it, such as \"%s\". Use DROP SCHEMA ... CASCADE."
              .formatted(name, contents.get(0)));
    }
    if (workspace.catalog.version().isAtLeast11()
        && definitions.schemas().stream()
            .anyMatch(other -> other.name().startsWith(schema.name() + "."))) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "Dropping \"%s\" is not supported, as it has nested schemas.".formatted(name));
    }
    workspace.define(definitions.without(schema.id()));
    workspace.discardDroppedTables();
  }

  public Table createTable(TableName name, List<ColumnSpec> specs) {
    Schema schema = schemaFor(name, "table");
    AtomicLong ids = new AtomicLong();
    specs.forEach(spec -> ColumnRules.checkSpec(spec, workspace.catalog.version()));
    List<Column> columns =
        specs.stream().map(spec -> Column.create(spec, ids::incrementAndGet)).toList();
    UUID uuid = LakePaths.newUuid();
    Table table =
        new Table(
            new TableId(workspace.provisionalId()),
            uuid,
            schema.id(),
            name.name(),
            LakePaths.childDirectory(schema.directory(), name.name(), uuid),
            columns,
            ids.get(),
            PartitionSpec.NONE,
            List.of(),
            Map.of(),
            null);
    ColumnRules.check(table, specs.stream().map(ColumnSpec::name).toList(), workspace);
    workspace.define(workspace.definitions.with(table));
    return table;
  }

  /** The query is DuckDB SQL, in which {@link View#CATALOG_PLACEHOLDER} may stand for the lake. */
  public View createView(TableName name, String sql, List<String> columnAliases) {
    View view =
        new View(
            new ViewId(workspace.provisionalId()),
            UUID.randomUUID(),
            schemaFor(name, "view").id(),
            name.name(),
            sql,
            columnAliases,
            Map.of());
    workspace.define(workspace.definitions.with(view));
    return view;
  }

  /** Drops a table or view. Earlier snapshots keep it. */
  public void drop(Relation relation) {
    workspace.define(workspace.definitions.without(relation.id()));
    workspace.discardDroppedTables();
  }

  public void rename(Relation relation, String newName) {
    if (!Names.same(relation.name(), newName)) {
      schemaFor(
          new TableName(workspace.definitions.schemaName(relation.schemaId()), newName),
          "table or view");
    }
    workspace.define(workspace.definitions.with(current(relation).withName(newName)));
  }

  /** Sets or, with null, removes the comment of a table or view. */
  public void comment(Relation relation, @Nullable String comment) {
    Relation current = current(relation);
    Map<String, String> tags = new HashMap<>(current.tags());
    tags.compute(Relation.COMMENT_TAG, (key, old) -> comment);
    workspace.define(workspace.definitions.with(current.withTags(tags)));
    workspace.altered.add(relation.id());
  }

  public Macro createMacro(TableName name, boolean returnsTable, List<Macro.Overload> overloads) {
    ColumnRules.checkName(name.name(), "macro");
    Schema schema = workspace.definitions.schema(name.schema());
    if (workspace.definitions.findMacro(schema.id(), name.name(), returnsTable).isPresent()) {
      throw new LakeException(
          ErrorCode.ALREADY_EXISTS,
          "%s \"%s\" already exists.".formatted(returnsTable ? "Table macro" : "Macro", name));
    }
    Macro macro =
        new Macro(
            new MacroId(workspace.provisionalId()),
            schema.id(),
            name.name(),
            returnsTable,
            overloads);
    workspace.define(workspace.definitions.with(macro));
    return macro;
  }

  public void drop(Macro macro) {
    workspace.define(workspace.definitions.without(macro.id()));
  }

  private Relation current(Relation relation) {
    Relation current =
        workspace
            .definitions
            .findRelation(relation.id())
            .orElseThrow(
                () ->
                    new LakeException(
                        ErrorCode.NOT_FOUND,
                        "\"%s\" has been dropped.".formatted(relation.name())));
    return current instanceof Table table ? table.requireSupported() : current;
  }

  private Schema schemaFor(TableName name, String kind) {
    ColumnRules.checkName(name.name(), kind);
    Schema schema = workspace.definitions.schema(name.schema());
    workspace
        .definitions
        .findRelation(schema.id(), name.name())
        .ifPresent(
            existing -> {
              throw new LakeException(
                  ErrorCode.ALREADY_EXISTS,
                  "%s \"%s\" already exists."
                      .formatted(existing instanceof Table ? "Table" : "View", name));
            });
    if (workspace.catalog.version().isAtLeast11() && schema.name().contains(".")) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "Creating a %s in \"%s\", which may be a nested schema, is not supported."
              .formatted(kind, schema.name()));
    }
    return schema;
  }
}
