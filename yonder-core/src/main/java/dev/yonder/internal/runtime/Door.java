package dev.yonder.internal.runtime;

import dev.yonder.internal.bootstrap.address.Appointment;
import dev.yonder.internal.bootstrap.address.Reception;
import dev.yonder.internal.bootstrap.lobby.Lobby;

/** An address at which this process listens for newcomers. */
public final class Door {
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
