/** Plans an entity's tables, and says how SQL finds the live rows of its store. */
@NullMarked
package dev.stagecraft.plan.table;

import org.jspecify.annotations.NullMarked;
