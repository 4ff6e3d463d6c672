/** Where rows are stored, as values that pass between the core and an engine. */
@NullMarked
package dev.pintail.model.file;

import org.jspecify.annotations.NullMarked;
