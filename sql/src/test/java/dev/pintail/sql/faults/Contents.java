package dev.pintail.sql.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What a lake should hold at one snapshot. */
record Contents(NavigableMap<String, Table> tables) {
  static final Contents NONE = new Contents(new TreeMap<>());

  /** The columns are {@code id}, {@code v} and, if it is wide, one that is always 7. */
  record Table(boolean wide, NavigableMap<Long, Long> rows) {
    static final Table EMPTY = new Table(false, new TreeMap<>());
  }

  Table table(String name) {
    return tables.get(name);
  }

  Contents with(String name, Table table) {
    NavigableMap<String, Table> changed = new TreeMap<>(tables);
    changed.put(name, table);
    return new Contents(changed);
  }

  Contents without(String name) {
    NavigableMap<String, Table> changed = new TreeMap<>(tables);
    changed.remove(name);
    return new Contents(changed);
  }

  Contents editRows(String name, Consumer<NavigableMap<Long, Long>> edit) {
    NavigableMap<Long, Long> rows = new TreeMap<>(table(name).rows);
    edit.accept(rows);
    return with(name, new Table(table(name).wide, rows));
  }

  /** Each table's name, and then its rows. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    tables.forEach(
        (name, table) -> {
          lines.add(name);
          table.rows.forEach((id, v) -> lines.add(id + "|" + v + (table.wide ? "|7" : "")));
        });
    return lines;
  }
}
