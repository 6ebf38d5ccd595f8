/** The pipeline: read, resolve, plan, render. Goals write, compare or run what it returns. */
@NullMarked
package dev.stagecraft.generate;

import org.jspecify.annotations.NullMarked;
