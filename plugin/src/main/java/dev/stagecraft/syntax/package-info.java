/** Reads YAML, JSON and org files into one tree whose nodes know their place. */
@NullMarked
package dev.stagecraft.syntax;

import org.jspecify.annotations.NullMarked;
