/** Reads one value or map of a model file as what its key calls for, and reports it at its place if it is not. */
@NullMarked
package dev.stagecraft.resolve.field;

import org.jspecify.annotations.NullMarked;
