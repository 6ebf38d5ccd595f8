/** Writes models for the tables that a database has already. */
@NullMarked
package dev.stagecraft.database.importing;

import org.jspecify.annotations.NullMarked;
