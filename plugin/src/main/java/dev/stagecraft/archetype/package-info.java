/** Lays plans out as files, through named FreeMarker templates that the user can override and add to. */
@NullMarked
package dev.stagecraft.archetype;

import org.jspecify.annotations.NullMarked;
