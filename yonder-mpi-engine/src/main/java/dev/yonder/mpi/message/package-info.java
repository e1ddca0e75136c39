/** Sends, receives and probes. */
@NullMarked
package dev.yonder.mpi.message;

import org.jspecify.annotations.NullMarked;
