package dev.pintail.model;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The schemas, tables, views and macros of a lake at one moment. */
public final class Definitions {
  private final Map<SchemaId, Schema> schemas = new LinkedHashMap<>();
  private final Map<ObjectId, Relation> relations = new LinkedHashMap<>();
  private final Map<MacroId, Macro> macros = new LinkedHashMap<>();
  private final Map<String, Schema> schemasByName = new HashMap<>();
  private final Map<Key, Relation> relationsByName = new HashMap<>();

  private record Key(SchemaId schemaId, String foldedName) {}

  /** Objects whose schema is not among the schemas are left out. */
  public Definitions(
      Collection<Schema> schemas,
      Collection<? extends Relation> relations,
      Collection<Macro> macros) {
    for (Schema schema : schemas) {
      this.schemas.put(schema.id(), schema);
      schemasByName.put(Names.fold(schema.name()), schema);
    }
    for (Relation relation : relations) {
      if (this.schemas.containsKey(relation.schemaId())) {
        this.relations.put(relation.id(), relation);
        relationsByName.put(new Key(relation.schemaId(), Names.fold(relation.name())), relation);
      }
    }
    macros.stream()
        .filter(macro -> this.schemas.containsKey(macro.schemaId()))
        .forEach(macro -> this.macros.put(macro.id(), macro));
  }

  public List<Schema> schemas() {
    return List.copyOf(schemas.values());
  }

  public List<Relation> relations() {
    return List.copyOf(relations.values());
  }

  public List<Table> tables() {
    return relationsOf(Table.class);
  }

  public List<View> views() {
    return relationsOf(View.class);
  }

  public List<Macro> macros() {
    return List.copyOf(macros.values());
  }

  public Optional<Schema> findSchema(SchemaId id) {
    return Optional.ofNullable(schemas.get(id));
  }

  public Optional<Schema> findSchema(String name) {
    return Optional.ofNullable(schemasByName.get(Names.fold(name)));
  }

  public Schema schema(String name) {
    return findSchema(name)
        .orElseThrow(() -> ErrorCode.NOT_FOUND.error("Schema \"%s\" does not exist.", name));
  }

  public Optional<Relation> findRelation(ObjectId id) {
    return Optional.ofNullable(relations.get(id));
  }

  public Optional<Relation> findRelation(SchemaId schemaId, String name) {
    return Optional.ofNullable(relationsByName.get(new Key(schemaId, Names.fold(name))));
  }

  public Optional<Relation> findRelation(TableName name) {
    return findSchema(name.schema()).flatMap(schema -> findRelation(schema.id(), name.name()));
  }

  public Optional<Table> findTable(ObjectId id) {
    return relations.get(id) instanceof Table table ? Optional.of(table) : Optional.empty();
  }

  public Optional<Table> findTable(TableName name) {
    return findRelation(name).filter(Table.class::isInstance).map(Table.class::cast);
  }

  public Table table(TableName name) {
    Relation relation =
        findRelation(schema(name.schema()).id(), name.name())
            .orElseThrow(() -> ErrorCode.NOT_FOUND.error("Table \"%s\" does not exist.", name));
    if (relation instanceof Table table) {
      return table;
    }
    throw ErrorCode.INVALID_STATEMENT.error("\"%s\" is a view, not a table.", name);
  }

  public Optional<Macro> findMacro(MacroId id) {
    return Optional.ofNullable(macros.get(id));
  }

  public Optional<Macro> findMacro(SchemaId schemaId, String name, boolean returnsTable) {
    return macrosIn(schemaId)
        .filter(macro -> macro.returnsTable() == returnsTable && Names.same(macro.name(), name))
        .findFirst();
  }

  public String schemaName(SchemaId schemaId) {
    return findSchema(schemaId).orElseThrow().name();
  }

  public TableName nameOf(Relation relation) {
    return new TableName(schemaName(relation.schemaId()), relation.name());
  }

  /** The names of the tables, views and macros in a schema. */
  public List<String> namesIn(SchemaId schemaId) {
    Stream<Relation> own =
        relations.values().stream().filter(relation -> relation.schemaId().equals(schemaId));
    return Stream.concat(own.map(Relation::name), macrosIn(schemaId).map(Macro::name)).toList();
  }

  private Stream<Macro> macrosIn(SchemaId schemaId) {
    return macros.values().stream().filter(macro -> macro.schemaId().equals(schemaId));
  }

  private <T extends Relation> List<T> relationsOf(Class<T> kind) {
    return relations.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
