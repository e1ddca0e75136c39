package mpi;

/**
 * A communicator between two groups, which is not supported. The class lets programs compile; each call that would make
 * one throws an {@link MPIException} of class {@link MPI#ERR_UNSUPPORTED_OPERATION}.
 */
@SuppressWarnings("DoNotCallSuggester")
public final class Intercomm extends Comm {
    private Intercomm() {
        super(null);
    }

    static MPIException unsupported() {
        return MPIException.unsupported("intercommunicators");
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm dup() throws MPIException {
        throw unsupported();
    }

    @Override
    public Intercomm iDup() throws MPIException {
        throw unsupported();
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        throw unsupported();
    }

    public int getRemoteSize() throws MPIException {
        throw unsupported();
    }

    public Group getRemoteGroup() throws MPIException {
        throw unsupported();
    }

    public Intracomm merge(boolean high) throws MPIException {
        throw unsupported();
    }

    public static Intercomm getParent() throws MPIException {
        throw unsupported();
    }
}
