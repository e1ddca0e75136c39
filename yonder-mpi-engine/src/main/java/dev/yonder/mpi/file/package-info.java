/**
 * MPI's parallel files, on Yonder's public API. {@link dev.yonder.mpi.file.ParallelFile} is the way in. An <em>offset</em>
 * counts the bytes of a file, and a <em>position</em> counts only those that a rank's view selects.
 */
@NullMarked
package dev.yonder.mpi.file;

import org.jspecify.annotations.NullMarked;
