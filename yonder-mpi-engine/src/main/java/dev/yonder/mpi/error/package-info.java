/** MPI's error classes, and the checks that find them. */
@NullMarked
package dev.yonder.mpi.error;

import org.jspecify.annotations.NullMarked;
