/** Grids and graphs of ranks. */
@NullMarked
package dev.yonder.mpi.topology;

import org.jspecify.annotations.NullMarked;
