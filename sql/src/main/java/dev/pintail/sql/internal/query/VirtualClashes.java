package dev.pintail.sql.internal.query;

import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names that are those of a hidden column and of a real column of another table in a join, as
 * {@code filename} may well be. Without a qualifier, they mean the real one. Only DuckDB knows the
 * columns of every kind of table, so it is asked to bind the query, and tells what is ambiguous.
 */
final class VirtualClashes {
  private static final Pattern AMBIGUOUS =
      Pattern.compile("Ambiguous reference to column name \"(.*?)\" \\(");

  private final Set<String> names;
  private @Nullable Consumer<VirtualClashes> trial;

  /** The trial binds the query on the assumption of the clashes that it is given. */
  VirtualClashes(Set<String> names, @Nullable Consumer<VirtualClashes> trial) {
    this.names = new HashSet<>(names);
    this.trial = trial;
  }

  boolean has(String name) {
    while (trial != null) {
      try {
        trial.accept(new VirtualClashes(names, null));
        trial = null;
      } catch (LakeException e) {
        Matcher ambiguous = AMBIGUOUS.matcher(e.getMessage());
        // Any other failure is for the query itself to report.
        trial = ambiguous.find() && names.add(Names.fold(ambiguous.group(1))) ? trial : null;
      }
    }
    return names.contains(Names.fold(name));
  }
}
