/** Calls that are under way, and the waits and tests for them. */
@NullMarked
package dev.yonder.mpi.request;

import org.jspecify.annotations.NullMarked;
