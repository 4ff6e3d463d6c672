package dev.pintail.internal.commit;

import dev.pintail.internal.transaction.ChangeLog;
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

  final List<Schema> createdSchemas = new ArrayList<>();
  final List<Schema> droppedSchemas = new ArrayList<>();
  final List<Relation> created = new ArrayList<>();
  final List<Relation> dropped = new ArrayList<>();
  final List<Macro> createdMacros = new ArrayList<>();
  final List<Macro> droppedMacros = new ArrayList<>();
  final List<Change> changed = new ArrayList<>();
  private final boolean empty;

  DefinitionDiff(ChangeLog log) {
    // Most commits change rows only, and must not pay for the number of tables.
    empty = log.baseDefinitions == log.definitions() || !compare(log);
  }

  boolean isEmpty() {
    return empty;
  }

  /** Tells whether anything differs. */
  private boolean compare(ChangeLog log) {
    Definitions before = log.baseDefinitions;
    Definitions after = log.definitions();
    after.schemas().stream().filter(s -> !s.id().isCommitted()).forEach(createdSchemas::add);
    after.relations().stream().filter(r -> !r.id().isCommitted()).forEach(created::add);
    after.macros().stream().filter(m -> !m.id().isCommitted()).forEach(createdMacros::add);
    before.schemas().stream()
        .filter(s -> after.findSchema(s.id()).isEmpty())
        .forEach(droppedSchemas::add);
    before.macros().stream()
        .filter(m -> after.findMacro(m.id()).isEmpty())
        .forEach(droppedMacros::add);
    for (Relation old : before.relations()) {
      Relation now = after.findRelation(old.id()).orElse(null);
      boolean altered = log.lake().altered.contains(old.id());
      if (now == null) {
        dropped.add(old);
      } else if (altered || !old.name().equals(now.name())) {
        changed.add(new Change(old, now, altered));
      }
    }
    return Stream.of(
            createdSchemas, droppedSchemas, created, dropped, createdMacros, droppedMacros, changed)
        .anyMatch(list -> !list.isEmpty());
  }
}
