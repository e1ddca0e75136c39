package dev.yonder.internal.bootstrap.address;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.bootstrap.pmi.PmiClient;
import dev.yonder.internal.bootstrap.pmi.PmiLine;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import dev.yonder.internal.bootstrap.server.PmiServer;
import dev.yonder.internal.bootstrap.server.PmiService;
import dev.yonder.internal.observe.status.Formatting;
import dev.yonder.internal.observe.status.StatusSource;
import dev.yonder.internal.platform.Keepalive;
import dev.yonder.internal.security.SocketHandshake;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The PMI server that rank 0 hosts. There is no launcher, so it takes a closed connection for a rank's death, and ends
 * the job by sending abort notices. It also queues newcomers. For an address with no ranks, that is all that it does.
 */
public final class RendezvousServer implements PmiService.Owner {
    private final PmiService service;
    private final PmiServer server;
    private final AtomicBoolean ending = new AtomicBoolean();

    private final AdmissionQueue admissionQueue = new AdmissionQueue();
    private final int size;
    private volatile @Nullable StatusSource status;
    private final Set<Integer> evicted = ConcurrentHashMap.newKeySet();

    public RendezvousServer(RendezvousAddress rendezvous, String secret, Settings settings) {
        size = rendezvous.size();
        service = new PmiService(rendezvous.size(), true, this);
        try {
            server = new PmiServer(
                    rendezvous.size(),
                    service,
                    this::cannotAccept,
                    rendezvous.listeningAddress(),
                    new SocketHandshake(settings, secret),
                    new Keepalive(settings.number(Setting.TCP_TIMEOUT)));
        } catch (IOException e) {
            throw new YonderException(
                    rendezvous.isForNewcomers()
                            ? "cannot listen for newcomers at " + rendezvous.address() + " (" + e.getMessage() + ")"
                            : "rank 0 cannot listen at " + rendezvous.address() + " (" + e.getMessage()
                                    + "); if the port is taken, another job uses it or two processes were given rank 0",
                    e);
        }
    }

    /**
     * Aborts the job if it is still starting. Later connections are only newcomers and status queries, which can wait
     * until accepting works again.
     */
    private void cannotAccept(String why) {
        if (status == null && size > 0) {
            aborted(0, 1, why);
        }
    }

    @Override
    public void aborted(int rank, int status, String reason) {
        if (!evicted.contains(rank) && ending.compareAndSet(false, true)) {
            service.announceAbort(rank, status, reason);
        }
    }

    @Override
    public void evicted(int rank) {
        evicted.add(rank);
    }

    @Override
    public void hungUp(int rank) {
        service.exited(rank, PmiClient.CONNECTION_LOST);
    }

    @Override
    public void applied(PmiLine application, PmiStream stream) throws IOException {
        StreamLeaderConnection.serve(application, stream, admissionQueue);
    }

    public void answerStatusWith(StatusSource source) {
        status = source;
    }

    @Override
    public void askedForStatus(PmiStream stream) throws IOException {
        StatusSource source = status;
        StatusCall.answer(stream, source != null ? source.statusOfJobs() : List.of(statusOfStart()));
    }

    private List<String> statusOfStart() {
        BitSet missing = new BitSet();
        IntStream.range(0, size).filter(rank -> !service.isJoined(rank)).forEach(missing::set);
        return List.of(
                "starting", missing.isEmpty() ? "all ranks have come" : "not come yet: " + Formatting.ranks(missing));
    }

    public AdmissionQueue admissionQueue() {
        return admissionQueue;
    }

    public int port() {
        return server.port();
    }

    /** Ranks that are still leaving may yet look a peer up. */
    void awaitOthers() {
        service.awaitEmpty();
    }

    public void close() {
        admissionQueue.close();
        try {
            server.close();
        } catch (IOException e) {
            throw new YonderException("cannot close the rendezvous", e);
        }
    }
}
