/** Reads Great Expectations suites as rules, with the results that they have there. */
@NullMarked
package dev.stagecraft.resolve.suite;

import org.jspecify.annotations.NullMarked;
