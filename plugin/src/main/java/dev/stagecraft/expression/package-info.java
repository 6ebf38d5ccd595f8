/** SQL that a model's author wrote: its tokens, conditions and queries. Only this package uses JSqlParser. */
@NullMarked
package dev.stagecraft.expression;

import org.jspecify.annotations.NullMarked;
