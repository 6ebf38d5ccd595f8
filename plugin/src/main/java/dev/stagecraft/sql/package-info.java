/** Identifiers, types and literals that quote themselves, so that users' text stays text in SQL. */
@NullMarked
package dev.stagecraft.sql;

import org.jspecify.annotations.NullMarked;
