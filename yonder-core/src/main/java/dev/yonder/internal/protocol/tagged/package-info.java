/** Tagged messages: matching of sends with receives, in MPI's order. */
@NullMarked
package dev.yonder.internal.protocol.tagged;

import org.jspecify.annotations.NullMarked;
