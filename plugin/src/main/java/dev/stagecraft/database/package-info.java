/** Everything that talks to PostgreSQL: sessions and scripts here, and the work of each kind of goal in a folder. */
@NullMarked
package dev.stagecraft.database;

import org.jspecify.annotations.NullMarked;
