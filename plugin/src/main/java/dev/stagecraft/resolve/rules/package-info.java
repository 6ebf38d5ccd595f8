/** Binds an entity's rules, with the enumerations and templates that they use. */
@NullMarked
package dev.stagecraft.resolve.rules;

import org.jspecify.annotations.NullMarked;
