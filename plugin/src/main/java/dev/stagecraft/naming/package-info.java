/** The one authority on the names of SQL objects, subjects and files. */
@NullMarked
package dev.stagecraft.naming;

import org.jspecify.annotations.NullMarked;
