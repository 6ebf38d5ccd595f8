/** Generated files in memory, how they differ from those on disk, and writing them. */
@NullMarked
package dev.stagecraft.output;

import org.jspecify.annotations.NullMarked;
