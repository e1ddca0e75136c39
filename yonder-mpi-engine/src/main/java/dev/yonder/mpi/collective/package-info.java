/** The collectives of communicators of every kind. */
@NullMarked
package dev.yonder.mpi.collective;

import org.jspecify.annotations.NullMarked;
