package dev.pintail.model;

/** A file whose rows have been loaded into a table, and the hash of the content that it had. */
public record LoadedFile(String path, String sha256) {}
