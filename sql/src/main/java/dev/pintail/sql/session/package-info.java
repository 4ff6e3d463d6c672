/** What sessions share, and what each keeps for itself. */
@NullMarked
package dev.pintail.sql.session;

import org.jspecify.annotations.NullMarked;
