package dev.pintail.model;

import java.util.Locale;

/** The databases that can hold a lake's metadata. */
public enum CatalogKind {
  SQLITE,
  POSTGRES,
  DUCKDB;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
