package dev.pintail.bridge.internal.view;

import java.util.Map;

/**
 * The newest version that has been published.
 *
 * @param shape its {@link TableView#shape}
 * @param sizes of its data files, by absolute path
 * @param storedNames by column id, the names under which readers look for its columns in files
 */
public record Previous(String shape, Map<String, Long> sizes, Map<Long, String> storedNames) {}
