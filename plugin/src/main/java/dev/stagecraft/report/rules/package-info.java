/** Rules for people and other tools: the gallery, suggestions from a profile, and export as a suite. */
@NullMarked
package dev.stagecraft.report.rules;

import org.jspecify.annotations.NullMarked;
