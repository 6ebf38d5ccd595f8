/** Plans the way from staged rows to stores: the mapping, the built-in rules, and what is written and closed. */
@NullMarked
package dev.stagecraft.plan.publish;

import org.jspecify.annotations.NullMarked;
