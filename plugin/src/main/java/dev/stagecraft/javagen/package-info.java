/**
 * Plans to Java. What follows from a model is built with JavaPoet; the classes that are the same for every model are
 * resources beside these, and get only their package and the registry's names.
 */
@NullMarked
package dev.stagecraft.javagen;

import org.jspecify.annotations.NullMarked;
