package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.address.RendezvousAddress;
import dev.yonder.internal.bootstrap.address.RendezvousServer;
import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.net.BindException;

/** An address at which this process listens for newcomers, like a port from {@code MPI_Open_port}. */
public final class AdmissionPort {
    private static final long HANDOVER_NANOS = 3_000_000_000L;
    private static final long PAUSE_NANOS = 10_000_000;

    private final RendezvousAddress rendezvous;
    private final String secret;
    private final AdmissionQueue admissionQueue;
    private final Runnable closing;

    public AdmissionPort(RendezvousAddress rendezvous, String secret, AdmissionQueue admissionQueue, Runnable closing) {
        this.rendezvous = rendezvous;
        this.secret = secret;
        this.admissionQueue = admissionQueue;
        this.closing = closing;
    }

    /** Listens until it is closed, or the rank has left its last job. */
    public static AdmissionPort open(Rank rank, String address, String secret) {
        RendezvousAddress wanted = RendezvousAddress.forNewcomers(address, secret, true);
        rank.engine().checkRunning();
        RendezvousServer server =
                new RendezvousServer(wanted, secret, rank.engine().settings());
        server.answerStatusWith(rank.joinedJobs());
        RendezvousAddress bound = new RendezvousAddress(wanted.host(), server.port(), wanted.rank(), wanted.size());
        AdmissionPort port = new AdmissionPort(bound, secret, server.admissionQueue(), server::close);
        rank.joinedJobs().keep(port);
        return port;
    }

    /**
     * Opens the job's own address. It retries for a while, since a rank on this machine that has just left or died may
     * still hold the port.
     */
    public static AdmissionPort takeOver(Rank rank, String address, String secret) {
        long start = System.nanoTime();
        while (true) {
            try {
                // Another thread may have opened the port meanwhile, when it closed the job whose rendezvous was there.
                AdmissionPort kept = rank.joinedJobs().portAt(address);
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
        return rendezvous.address();
    }

    public AdmissionQueue admissionQueue() {
        return admissionQueue;
    }

    public String secret() {
        return secret;
    }

    public boolean isLoopback() {
        return rendezvous.isLoopback();
    }

    /** Stops listening. Can be repeated. */
    public void close() {
        closing.run();
    }

    /** The address at which a job meets newcomers. */
    public static String addressOf(Settings settings) {
        String address = settings.text(Setting.RENDEZVOUS_ADDRESS);
        if (address.isEmpty()) {
            throw new IllegalStateException("admission needs the job's address and secret: set "
                    + Setting.RENDEZVOUS_ADDRESS.variable() + " and " + Setting.RENDEZVOUS_SECRET.variable());
        }
        return address;
    }
}
