/** A dataset's staged rows: loading them from a file, and profiling them. */
@NullMarked
package dev.stagecraft.database.staging;

import org.jspecify.annotations.NullMarked;
