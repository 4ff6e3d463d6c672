package dev.pintail.model;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What one or more snapshots changed: the {@code changes_made} column.
 *
 * @param entries for each kind, ids or quoted names
 * @param guards stored entries that tell of no change. Their id has leading zeros, which DuckDB
 *     reads past. With one, they make its commit fail; with two, they mark a blind append
 * @param complete false if something happened that the entries do not tell
 */
public record ChangeSummary(
    Map<ChangeKind, Set<String>> entries, Set<String> guards, boolean complete) {
  public static ChangeSummary parse(@Nullable String changesMade) {
    return new Builder().addAll(changesMade).build();
  }

  public Set<String> values(ChangeKind kind) {
    return entries.getOrDefault(kind, Set.of());
  }

  public boolean has(ChangeKind kind, ObjectId id) {
    return values(kind).contains(id.toString());
  }

  public boolean hasGuard(ChangeKind kind, ObjectId id) {
    return guards.contains(kind.token() + ":0" + id);
  }

  /** Whether the snapshot is known to have added rows to a table unread, and deleted none. */
  public boolean appendsBlindly(ObjectId id) {
    return guards.contains(ChangeKind.INLINED_INSERT.token() + ":00" + id)
        || guards.contains(ChangeKind.INSERTED_INTO_TABLE.token() + ":00" + id);
  }

  public @Nullable String format() {
    StringJoiner text = new StringJoiner(",");
    entries.forEach(
        (kind, values) -> values.forEach(value -> text.add(kind.token() + ":" + value)));
    guards.forEach(text::add);
    return text.length() == 0 ? null : text.toString();
  }

  /** Collects entries. */
  public static final class Builder {
    private final Map<ChangeKind, Set<String>> entries = new EnumMap<>(ChangeKind.class);
    private final Set<String> guards = new LinkedHashSet<>();
    private boolean complete = true;

    public Builder add(ChangeKind kind, ObjectId id) {
      return addValue(kind, id.toString());
    }

    public Builder addGuard(ChangeKind kind, ObjectId id) {
      guards.add(kind.token() + ":0" + id);
      return this;
    }

    /** The kind is one of the snapshot's true entries, so DuckDB sees nothing new. */
    public Builder markBlind(ChangeKind insert, ObjectId id) {
      guards.add(insert.token() + ":00" + id);
      return this;
    }

    public Builder addName(ChangeKind kind, String... path) {
      return addValue(kind, Arrays.stream(path).map(Names::quote).collect(joining(".")));
    }

    /** Adds stored entries. One that is not understood makes the summary incomplete. */
    public Builder addAll(@Nullable String changesMade) {
      if (changesMade == null || changesMade.isEmpty()) {
        return this;
      }
      boolean quoted = false;
      int start = 0;
      for (int i = 0; i < changesMade.length(); i++) {
        char c = changesMade.charAt(i);
        quoted ^= c == '"';
        if (c == ',' && !quoted) {
          addEntry(changesMade.substring(start, i));
          start = i + 1;
        }
      }
      if (quoted) {
        return markIncomplete();
      }
      addEntry(changesMade.substring(start));
      return this;
    }

    public Builder markIncomplete() {
      complete = false;
      return this;
    }

    public ChangeSummary build() {
      return new ChangeSummary(
          Collections.unmodifiableMap(entries), Collections.unmodifiableSet(guards), complete);
    }

    private void addEntry(String entry) {
      int colon = entry.indexOf(':');
      ChangeKind kind =
          colon < 0 ? null : ChangeKind.fromToken(entry.substring(0, colon)).orElse(null);
      String value = entry.substring(colon + 1);
      if (kind == null
          || value.isEmpty()
          || !(kind.holdsName() || value.chars().allMatch(c -> c >= '0' && c <= '9'))) {
        complete = false;
      } else if (!kind.holdsName() && value.length() > 1 && value.charAt(0) == '0') {
        guards.add(entry);
      } else {
        addValue(kind, value);
      }
    }

    private Builder addValue(ChangeKind kind, String value) {
      entries.computeIfAbsent(kind, unused -> new LinkedHashSet<>()).add(value);
      return this;
    }
  }
}
