/** This process's stay in a job, and groups of processes. */
@NullMarked
package dev.yonder.mpi.process;

import org.jspecify.annotations.NullMarked;
