/**
 * Turns the located trees into a checked {@link dev.stagecraft.model.Model}, and reports all that is wrong with them.
 * {@code Resolver} shows the order. Each of {@code field}, {@code entity}, {@code suite}, {@code rules} and this package
 * uses only those before it.
 */
@NullMarked
package dev.stagecraft.resolve;

import org.jspecify.annotations.NullMarked;
