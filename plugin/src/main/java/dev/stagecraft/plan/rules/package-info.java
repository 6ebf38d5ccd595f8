/** Turns the rules that an author wrote into the SQL fragments that the validator runs, and into plain English. */
@NullMarked
package dev.stagecraft.plan.rules;

import org.jspecify.annotations.NullMarked;
