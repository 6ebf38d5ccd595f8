/** Running pgTAP files on a scratch database. */
@NullMarked
package dev.stagecraft.database.pgtap;

import org.jspecify.annotations.NullMarked;
