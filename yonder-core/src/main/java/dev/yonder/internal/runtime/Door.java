package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.address.Appointment;
import dev.yonder.internal.bootstrap.address.Reception;
import dev.yonder.internal.bootstrap.lobby.Lobby;
import dev.yonder.internal.channel.Wait;
import java.net.BindException;

/** An address at which this process listens for newcomers. */
public final class Door {
    private static final long HANDOVER_NANOS = 3_000_000_000L;
    private static final long PAUSE_NANOS = 10_000_000;

    private final Appointment appointment;
    private final String secret;
    private final Lobby lobby;
    private final Runnable closing;

    Door(Appointment appointment, String secret, Lobby lobby, Runnable closing) {
        this.appointment = appointment;
        this.secret = secret;
        this.lobby = lobby;
        this.closing = closing;
    }

    /** Listens until it is closed, or the rank has left its last job. */
    public static Door open(Rank rank, String address, String secret) {
        Appointment wanted = Appointment.forNewcomers(address, secret, true);
        rank.engine().checkRunning();
        Reception reception = new Reception(wanted, secret, rank.engine().settings());
        reception.answerStatusWith(rank.lineage());
        Appointment bound = new Appointment(wanted.host(), reception.port(), wanted.rank(), wanted.size());
        Door door = new Door(bound, secret, reception.lobby(), reception::close);
        rank.lineage().keep(door);
        return door;
    }

    /** Opens the job's own address, which a rank of this machine that has just left or died may hold for a moment longer. */
    static Door takeOver(Rank rank, String address, String secret) {
        long start = System.nanoTime();
        while (true) {
            try {
                // Another thread may have opened it since, as it closed the job that met there.
                Door kept = rank.lineage().doorAt(address);
                return kept != null ? kept : open(rank, address, secret);
            } catch (YonderException e) {
                if (!(e.getCause() instanceof BindException) || System.nanoTime() - start > HANDOVER_NANOS) {
                    throw e;
                }
            }
            rank.engine().waiting().await(Wait.until(() -> false, "the port of " + address), PAUSE_NANOS);
        }
    }

    public String address() {
        return appointment.address();
    }

    public Lobby lobby() {
        return lobby;
    }

    String secret() {
        return secret;
    }

    boolean isLoopback() {
        return appointment.isLoopback();
    }

    /** Can be repeated. */
    public void close() {
        closing.run();
    }
}
