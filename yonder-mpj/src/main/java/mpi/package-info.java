/**
 * The classes of MPJ Express 0.44 and mpiJava 1.2.
 *
 * <p>A buffer is a one-dimensional array of the datatype's base type, and an offset is an index in it. A blocking call has
 * finished with its buffers when it returns; one that returns a {@link mpi.Request} borrows them until that is complete. Every
 * error throws {@link mpi.MPIException}, which ends the job unless the program catches it.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
