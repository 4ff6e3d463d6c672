/** Real servers for tests and benchmarks. */
@NullMarked
package dev.pintail.testkit;

import org.jspecify.annotations.NullMarked;
