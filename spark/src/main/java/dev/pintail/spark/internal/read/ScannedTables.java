package dev.pintail.spark.internal.read;

import dev.pintail.model.Table;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The tables that queries of this driver have scanned. Sessions share RDDs, so they share this. */
public final class ScannedTables {
  private static final Set<String> UUIDS = ConcurrentHashMap.newKeySet();

  private ScannedTables() {}

  public static void add(Table table) {
    UUIDS.add(table.uuid().toString());
  }

  public static boolean contains(Table table) {
    return UUIDS.contains(table.uuid().toString());
  }
}
