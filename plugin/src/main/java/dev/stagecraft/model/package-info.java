/** The checked model, as immutable records. Every name in it refers to something that exists. */
@NullMarked
package dev.stagecraft.model;

import org.jspecify.annotations.NullMarked;
