package mpi;

/** A version of the MPI standard. */
public final class Version {
    private final int major;
    private final int minor;

    Version(int major, int minor) {
        this.major = major;
        this.minor = minor;
    }

    public int getVersion() {
        return major;
    }

    public int getSubVersion() {
        return minor;
    }
}
