/** The goals: parameters in, one call, result out. The Javadoc of goals and parameters is what {@code help} prints. */
@NullMarked
package dev.stagecraft.mojo;

import org.jspecify.annotations.NullMarked;
