/** Messages that name a place in a user's file, and the one exception that carries them out. */
@NullMarked
package dev.stagecraft.diagnostic;

import org.jspecify.annotations.NullMarked;
