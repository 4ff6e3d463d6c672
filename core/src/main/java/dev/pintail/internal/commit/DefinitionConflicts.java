package dev.pintail.internal.commit;

import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.Definitions;
import dev.pintail.model.Macro;
import dev.pintail.model.Names;
import dev.pintail.model.ObjectId;
import dev.pintail.model.Relation;
import dev.pintail.model.Schema;
import dev.pintail.model.SchemaId;
import dev.pintail.model.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Decides whether a transaction's DDL still holds, by comparing the objects that it began with to
 * those that are there now.
 */
record DefinitionConflicts(Definitions base, Definitions now, Rivals rivals) {

  void check(DefinitionDiff diff) {
    for (Schema schema : diff.droppedSchemas) {
      String ours = "drops schema \"" + schema.name() + "\"";
      requirePresent(now.findSchema(schema.id()), schema.id(), ours);
      if (hasTheirObjects(schema.id())) {
        throw rivals.conflict(ours, "has created an object in it", created(schema.name()));
      }
    }
    for (Schema schema : diff.createdSchemas) {
      if (now.findSchema(schema.name()).filter(other -> isTheirs(other.id())).isPresent()) {
        throw rivals.conflict(
            "creates schema \"" + schema.name() + "\"", "has created it", created(schema.name()));
      }
    }
    for (Relation relation : diff.dropped) {
      requirePresent(now.findRelation(relation.id()), relation.id(), "drops " + describe(relation));
    }
    diff.created.forEach(this::requireFreeName);
    diff.changed.forEach(this::checkChange);
    for (Macro macro : diff.droppedMacros) {
      requirePresent(now.findMacro(macro.id()), macro.id(), "drops macro \"" + macro.name() + "\"");
    }
    for (Macro macro : diff.createdMacros) {
      String ours = "creates macro \"" + macro.name() + "\"";
      requireSchema(macro.schemaId(), ours);
      if (now.findMacro(macro.schemaId(), macro.name(), macro.returnsTable())
          .filter(other -> isTheirs(other.id()))
          .isPresent()) {
        throw rivals.conflict(ours, "has created it", created(macro.name()));
      }
    }
  }

  private boolean hasTheirObjects(SchemaId schema) {
    return now.relations().stream()
            .anyMatch(in -> in.schemaId().equals(schema) && isTheirs(in.id()))
        || now.macros().stream().anyMatch(in -> in.schemaId().equals(schema) && isTheirs(in.id()));
  }

  private void checkChange(DefinitionDiff.Change change) {
    Relation before = change.before();
    String ours = (change.altered() ? "alters " : "renames ") + describe(before);
    Optional<Relation> current = now.findRelation(before.id());
    requirePresent(current, before.id(), ours);
    rivals.forbid(List.of(ChangeKind.ALTERED_TABLE, ChangeKind.ALTERED_VIEW), before.id(), ours);
    if (!current.orElseThrow().equals(before)) {
      throw rivals.conflict(
          ours, "has renamed or altered it", created(current.orElseThrow().name()));
    }
    if (change.renamed()) {
      requireFreeName(change.after());
    }
  }

  private void requireFreeName(Relation relation) {
    String ours = "creates " + describe(relation);
    requireSchema(relation.schemaId(), ours);
    // The name may still be held by an object that this transaction drops or renames.
    Relation holder = now.findRelation(relation.schemaId(), relation.name()).orElse(null);
    if (holder != null
        && base.findRelation(holder.id())
            .filter(old -> Names.same(old.name(), holder.name()))
            .isEmpty()) {
      throw rivals.conflict(
          ours, "has created a table or view of that name", created(relation.name()));
    }
  }

  private void requireSchema(SchemaId schemaId, String ours) {
    if (schemaId.isCommitted() && now.findSchema(schemaId).isEmpty()) {
      throw rivals.conflict(
          ours,
          "has dropped its schema",
          summary -> summary.has(ChangeKind.DROPPED_SCHEMA, schemaId));
    }
  }

  private void requirePresent(Optional<?> object, ObjectId id, String ours) {
    if (object.isEmpty()) {
      throw rivals.conflict(
          ours,
          "has dropped it",
          summary ->
              Arrays.stream(ChangeKind.values())
                  .anyMatch(kind -> kind.token().startsWith("dropped") && summary.has(kind, id)));
    }
  }

  private boolean isTheirs(ObjectId id) {
    return id.value() >= rivals.base.nextCatalogId();
  }

  private static Predicate<ChangeSummary> created(String name) {
    String quoted = Names.fold(Names.quote(name));
    return summary ->
        summary.entries().values().stream()
            .flatMap(Set::stream)
            .anyMatch(entry -> Names.fold(entry).contains(quoted));
  }

  private static String describe(Relation relation) {
    return (relation instanceof Table ? "table \"" : "view \"") + relation.name() + "\"";
  }
}
