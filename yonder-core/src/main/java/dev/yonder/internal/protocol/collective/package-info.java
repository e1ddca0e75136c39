/** Collectives, and the check that a team's ranks enter the same ones. */
@NullMarked
package dev.yonder.internal.protocol.collective;

import org.jspecify.annotations.NullMarked;
