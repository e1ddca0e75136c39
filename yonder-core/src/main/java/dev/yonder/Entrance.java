package dev.yonder;

import dev.yonder.internal.runtime.AdmissionPort;

/**
 * An address at which one rank listens for newcomers, apart from the job's own. They {@linkplain Team#connect connect} to it,
 * and wait there until a team of that rank {@linkplain Team#admit(int, Entrance) admits} them. Every method is thread-safe; none
 * is collective, and none waits for another process.
 */
public final class Entrance implements AutoCloseable {
    final AdmissionPort door;

    private Entrance(AdmissionPort door) {
        this.door = door;
    }

    /**
     * Starts listening, until {@link #close} or until this rank has left its last job.
     *
     * @param team any team of this rank
     * @param address a name of this host and a port, which is 0 for any free one. With {@code localhost} or a loopback address
     *     it listens on loopback only, and otherwise on every interface.
     * @param secret at least 16 random characters, which newcomers must hold
     */
    public static Entrance open(Team team, String address, String secret) {
        return new Entrance(AdmissionPort.open(team.state().rank(), address, secret));
    }

    /** {@return what newcomers connect to, with the port that was chosen} */
    public String address() {
        return door.address();
    }

    /** {@return the number of ranks that wait here now} */
    public int waiting() {
        return door.admissionQueue().ranks();
    }

    /** Stops listening. Those who wait keep calling the address until their time is over. Can be repeated. */
    @Override
    public void close() {
        door.close();
    }
}
