/**
 * The test of each publish function: sample rows, what they need in the database, and the steps. pgTAP and JUnit both
 * render it.
 */
@NullMarked
package dev.stagecraft.plan.scenario;

import org.jspecify.annotations.NullMarked;
