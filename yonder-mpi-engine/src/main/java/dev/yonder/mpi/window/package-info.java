/** One-sided calls, with MPI's epochs. */
@NullMarked
package dev.yonder.mpi.window;

import org.jspecify.annotations.NullMarked;
