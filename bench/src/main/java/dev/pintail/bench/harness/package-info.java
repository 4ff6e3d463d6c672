/** Runs contenders in JVMs of their own, and times them. */
@NullMarked
package dev.pintail.bench.harness;

import org.jspecify.annotations.NullMarked;
