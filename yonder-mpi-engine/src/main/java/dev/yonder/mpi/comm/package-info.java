/** Communicators: the teams behind one, and the ways to derive another. */
@NullMarked
package dev.yonder.mpi.comm;

import org.jspecify.annotations.NullMarked;
