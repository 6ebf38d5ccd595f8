/** Validating and publishing, and what the database recorded of them, which a report then shows. */
@NullMarked
package dev.stagecraft.database.gate;

import org.jspecify.annotations.NullMarked;
