/** A PostgreSQL of the module's own: its programs, its server, and the database that follows the models. */
@NullMarked
package dev.stagecraft.database.embedded;

import org.jspecify.annotations.NullMarked;
