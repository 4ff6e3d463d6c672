package dev.pintail.model;

import java.io.Serializable;

/** A named part of a nested type. */
public record Field(String name, Type type) implements Serializable {}
