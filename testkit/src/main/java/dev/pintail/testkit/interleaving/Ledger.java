package dev.pintail.testkit.interleaving;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The model of a lake's snapshots. */
final class Ledger {
  /** A snapshot, with what its commit did to each table. Dropped tables stay in it. */
  record Entry(long id, Map<String, ModelTable> tables, Map<String, Effect> effects) {
    ModelTable table(String name) {
      return tables.getOrDefault(name, new ModelTable());
    }

    List<String> tableNames() {
      return tables.keySet().stream().filter(name -> table(name).exists).toList();
    }
  }

  private final NavigableMap<Long, Entry> entries = new TreeMap<>();
  private final NavigableSet<Long> expired = new TreeSet<>();

  /** The lake has only this snapshot, and no table. */
  Ledger(long first) {
    entries.put(first, new Entry(first, Map.of(), Map.of()));
  }

  Entry head() {
    return entries.lastEntry().getValue();
  }

  Entry at(long id) {
    return requireNonNull(entries.get(id));
  }

  /** Any snapshots that a commit has made before its own change nothing. */
  void add(Entry entry) {
    for (long id = head().id + 1; id < entry.id; id++) {
      entries.put(id, new Entry(id, head().tables, Map.of()));
    }
    entries.put(entry.id, entry);
  }

  /** What the commits after a snapshot did to a table, in their order. */
  List<Effect> effectsAfter(long id, String table) {
    return entries.tailMap(id, false).values().stream()
        .flatMap(entry -> Stream.ofNullable(entry.effects.get(table)))
        .toList();
  }

  void expire(List<Long> ids) {
    expired.addAll(ids);
  }

  boolean hasExpired(long id) {
    return expired.contains(id);
  }

  boolean hasExpiredAfter(long id) {
    return expired.higher(id) != null;
  }

  List<Long> unexpired() {
    return entries.keySet().stream().filter(id -> !expired.contains(id)).toList();
  }

  /** The oldest snapshot from which none has expired. */
  long intactSince() {
    return expired.isEmpty() ? entries.firstKey() : expired.last() + 1;
  }
}
