/**
 * Migrations: the difference between the models and a committed snapshot, as the next versioned SQL file.
 *
 * <p>Every generated file but for its tables can be run again. So a migration drops what is gone or stands in the way,
 * alters the tables, and repeats the files whose text has changed.
 */
@NullMarked
package dev.stagecraft.migration;

import org.jspecify.annotations.NullMarked;
