/**
 * Reads a dataset's CSV file, for seed scripts and for {@code load} alike. Types come from the model. Each cell comes
 * out as text that PostgreSQL reads the same way under any settings, or is reported with its place.
 */
@NullMarked
package dev.stagecraft.csv;

import org.jspecify.annotations.NullMarked;
