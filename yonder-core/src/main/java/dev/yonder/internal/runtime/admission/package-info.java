/** Merges a team and some newcomers into a new job, as {@code MPI_Comm_accept} and {@code MPI_Comm_connect} do. */
@NullMarked
package dev.yonder.internal.runtime.admission;

import org.jspecify.annotations.NullMarked;
