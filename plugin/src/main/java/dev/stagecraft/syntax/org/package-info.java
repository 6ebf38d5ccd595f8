/** Reads ORE Studio's org-mode entities, junctions and profiles into the tree that a YAML entity gives. */
@NullMarked
package dev.stagecraft.syntax.org;

import org.jspecify.annotations.NullMarked;
