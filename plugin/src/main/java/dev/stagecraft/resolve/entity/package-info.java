/** Binds an entity's columns, key, store and staging, finds entities by name, and binds references between them. */
@NullMarked
package dev.stagecraft.resolve.entity;

import org.jspecify.annotations.NullMarked;
