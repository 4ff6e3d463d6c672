package dev.pintail.engine.internal.duckdb;

import dev.pintail.model.Names;
import java.util.ArrayList;
import java.util.List;

/** Builds a SELECT from expressions and the names that they are to have. */
public final class SelectList {
  private final List<String> items = new ArrayList<>();

  public void add(String expression, String name) {
    items.add(expression + " AS " + Names.quote(name));
  }

  /** The position that the next item will have. */
  public int size() {
    return items.size();
  }

  public String from(String source) {
    return this + " FROM " + source;
  }

  @Override
  public String toString() {
    return "SELECT " + String.join(", ", items);
  }
}
