/** What the database goals show: tables and progress on the console, and the report's files. */
@NullMarked
package dev.stagecraft.report;

import org.jspecify.annotations.NullMarked;
