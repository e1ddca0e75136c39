/**
 * The classes of Open MPI 5.0's Java bindings, with the meaning that the MPI 3.1 standard gives them.
 *
 * <p>A buffer is a primitive array or a {@link java.nio.Buffer}, whose position and limit are ignored: data starts at index
 * 0, and {@link mpi.MPI#slice(int[], int)} gives a later start. A blocking call has finished with its buffers when it
 * returns; one that returns a {@link mpi.Request} borrows them until that is complete. An error goes to the {@link
 * mpi.Errhandler} of the communicator or window, which by default ends the job.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
