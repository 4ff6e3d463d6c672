package dev.pintail.internal.catalog.connection;

import java.sql.Connection;
import java.util.function.BooleanSupplier;

/**
 * An open connection to the catalog.
 *
 * @param isCurrent whether it still reaches the catalog, whose file may have been replaced
 * @param unlocked whether no lock keeps writers out, so that an answer counts only if the link is
 *     still current afterwards
 */
public record Link(Connection connection, BooleanSupplier isCurrent, boolean unlocked) {}
