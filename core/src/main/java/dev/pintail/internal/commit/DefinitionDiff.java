package dev.pintail.internal.commit;

import dev.pintail.internal.transaction.Workspace;
import dev.pintail.model.Definitions;
import dev.pintail.model.Macro;
import dev.pintail.model.Relation;
import dev.pintail.model.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How a transaction's schemas, tables, views and macros differ from those that it began with. */
final class DefinitionDiff {
  /** A table or view that exists before and after. */
  record Change(Relation before, Relation after, boolean altered) {
    boolean renamed() {
      return !before.name().equals(after.name());
    }
  }

  final List<Schema> createdSchemas;
  final List<Schema> droppedSchemas;
  final List<Relation> created;
  final List<Relation> dropped;
  final List<Macro> createdMacros;
  final List<Macro> droppedMacros;
  final List<Change> changed = new ArrayList<>();

  DefinitionDiff(Workspace workspace) {
    Definitions before = workspace.baseDefinitions;
    Definitions after = workspace.definitions;
    // Most commits change rows only, and must not pay for the number of tables.
    boolean same = before == after;
    createdSchemas =
        same
            ? List.of()
            : after.schemas().stream().filter(schema -> !schema.id().isCommitted()).toList();
    droppedSchemas =
        same
            ? List.of()
            : before.schemas().stream()
                .filter(schema -> after.findSchema(schema.id()).isEmpty())
                .toList();
    created =
        same
            ? List.of()
            : after.relations().stream().filter(relation -> !relation.id().isCommitted()).toList();
    dropped =
        same
            ? List.of()
            : before.relations().stream()
                .filter(relation -> after.findRelation(relation.id()).isEmpty())
                .toList();
    createdMacros =
        same
            ? List.of()
            : after.macros().stream().filter(macro -> !macro.id().isCommitted()).toList();
    droppedMacros =
        same
            ? List.of()
            : before.macros().stream()
                .filter(macro -> after.findMacro(macro.id()).isEmpty())
                .toList();
    for (Relation old : same ? List.<Relation>of() : before.relations()) {
      after
          .findRelation(old.id())
          .map(now -> new Change(old, now, workspace.altered.contains(old.id())))
          .filter(change -> change.altered || change.renamed())
          .ifPresent(changed::add);
    }
  }

  boolean isEmpty() {
    return Stream.of(
            createdSchemas, droppedSchemas, created, dropped, createdMacros, droppedMacros, changed)
        .allMatch(List::isEmpty);
  }
}
