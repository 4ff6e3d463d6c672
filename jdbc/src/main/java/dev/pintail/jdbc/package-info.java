/** The JDBC driver. {@link dev.pintail.jdbc.PintailDriver} lists the URLs that it takes. */
@NullMarked
package dev.pintail.jdbc;

import org.jspecify.annotations.NullMarked;
