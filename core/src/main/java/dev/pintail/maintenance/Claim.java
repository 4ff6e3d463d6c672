package dev.pintail.maintenance;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a table of another format needs of the files that the lake could delete.
 *
 * @param holder a name of letters, digits and hyphens. A new claim replaces its holder's last
 * @param notes whatever the holder wants to remember
 * @param files the lake's own, whose deletion must wait for as long as the claim stands
 * @param foreignDirectories those whose files belong to another table, and are never deleted
 * @param derivedDirectory where the holder keeps files that it made from the lake's. One that has
 *     {@link Claims#markOf} a file in its name is deleted with that file
 */
public record Claim(
    String holder,
    Map<String, String> notes,
    List<String> files,
    List<String> foreignDirectories,
    @Nullable String derivedDirectory) {}
