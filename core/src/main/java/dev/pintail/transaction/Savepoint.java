package dev.pintail.transaction;

/**
 * A point in a transaction that it can go back to. Only {@link Transaction#savepoint} makes one.
 */
public interface Savepoint {}
