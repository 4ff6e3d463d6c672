/** TPC-H's data and queries, and the check of a lake's answers. */
@NullMarked
package dev.pintail.bench.tpch;

import org.jspecify.annotations.NullMarked;
