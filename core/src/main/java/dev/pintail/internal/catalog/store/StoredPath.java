package dev.pintail.internal.catalog.store;

/** A path as the catalog holds it. A relative one is appended to its parent's as a plain string. */
record StoredPath(String text, boolean relative) {
  static StoredPath of(String path, String parent) {
    return path.startsWith(parent)
        ? new StoredPath(path.substring(parent.length()), true)
        : new StoredPath(path, false);
  }
}
