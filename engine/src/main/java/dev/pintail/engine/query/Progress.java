package dev.pintail.engine.query;

/**
 * How far a step of a statement has come.
 *
 * @param activity what is being done; empty for a query
 * @param fraction from 0 to 1
 */
public record Progress(String activity, double fraction) {}
