/** What sessions share, and what each keeps for itself. */
@NullMarked
package dev.pintail.sql.internal.session;

import org.jspecify.annotations.NullMarked;
