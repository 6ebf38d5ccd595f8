/** Decides what each table, rule and function must do. Templates only lay the plans out. */
@NullMarked
package dev.stagecraft.plan;

import org.jspecify.annotations.NullMarked;
