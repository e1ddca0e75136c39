/** Processes that meet after they have started: ports, published names, and spawning. */
@NullMarked
package dev.yonder.mpi.dynamic;

import org.jspecify.annotations.NullMarked;
