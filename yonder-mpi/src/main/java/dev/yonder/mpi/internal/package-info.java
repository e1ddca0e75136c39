/** The job behind package {@code mpi}, which the benchmarks share. */
@NullMarked
package dev.yonder.mpi.internal;

import org.jspecify.annotations.NullMarked;
