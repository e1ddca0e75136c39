package dev.yonder.internal.bootstrap.address;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.Ending;
import dev.yonder.internal.bootstrap.lobby.Lobby;
import dev.yonder.internal.bootstrap.pmi.Admission;
import dev.yonder.internal.bootstrap.pmi.PmiClient;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.status.StatusSource;
import org.jspecify.annotations.Nullable;

/** A rank of a rendezvous: a PMI client of the server that rank 0 runs. */
public final class AddressBootstrap implements Bootstrap {
    private final Admission admission;
    private final @Nullable Reception reception;
    private final PmiClient client;

    /** Waits until rank 0 has let this rank in. */
    public AddressBootstrap(Appointment appointment, Settings settings, Ending ending) {
        String secret = settings.text(Setting.RENDEZVOUS_SECRET);
        admission = new Admission(secret);
        reception = appointment.rank() == 0 ? new Reception(appointment, secret, settings) : null;
        try {
            client = new Caller(appointment, secret, settings).connect(ending);
        } catch (RuntimeException e) {
            closeReception();
            throw e;
        }
    }

    @Override
    public int rank() {
        return client.rank();
    }

    @Override
    public int size() {
        return client.size();
    }

    @Override
    public int ranksOnMachine() {
        return client.ranksOnMachine();
    }

    @Override
    public boolean singleMachine() {
        return client.singleMachine();
    }

    /** The containers of one pod share loopback, but no memory. */
    @Override
    public boolean startsRanksTogether() {
        return false;
    }

    @Override
    public boolean isServedByRankZero() {
        return true;
    }

    @Override
    public void answerStatusWith(StatusSource source) {
        if (reception != null) {
            reception.answerStatusWith(source);
        }
    }

    @Override
    public @Nullable Lobby lobby() {
        return reception == null ? null : reception.lobby();
    }

    /** Whatever started a process may start it again. If it does not, joining runs into its time limit. */
    @Override
    public boolean replacesRanks() {
        return true;
    }

    @Override
    public void evict(int rank, int evictor) {
        client.evict(rank, evictor);
    }

    /** Without TLS, what is put crosses the network in the clear. */
    @Override
    public byte[] secretFrom(byte[] published) {
        return admission.derive(published);
    }

    @Override
    public void put(String key, String value) {
        client.put(key, value);
    }

    @Override
    public void fence() {
        client.fence();
    }

    @Override
    public String get(int rank, String key) {
        return client.get(rank, key);
    }

    @Override
    public void watch(DeathListener listener) {
        client.watch(listener);
    }

    @Override
    public void abort(int status, String reason) {
        client.abort(status, reason);
    }

    @Override
    public void abandon() {
        client.hangUp();
        closeReception();
    }

    @Override
    public void quit() {
        try {
            client.close();
        } finally {
            closeReception();
        }
    }

    /** The kernel probes only an idle line. One to a silent host that has a notice under way lasts for many minutes. */
    @Override
    public void forget(int rank) {
        if (reception != null) {
            reception.forget(rank);
        } else if (rank == 0) {
            client.hangUp();
        }
    }

    @Override
    public void close() {
        try {
            client.close();
            if (reception != null) {
                reception.awaitOthers();
            }
        } finally {
            closeReception();
        }
    }

    private void closeReception() {
        if (reception != null) {
            reception.close();
        }
    }
}
