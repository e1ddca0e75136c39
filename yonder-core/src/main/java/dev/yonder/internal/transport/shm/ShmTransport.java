package dev.yonder.internal.transport.shm;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.platform.Linux;
import dev.yonder.internal.platform.ProcessMemory;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Carries streams through rings in the receiver's inbox, which senders claim on first use. */
public final class ShmTransport implements Transport {
    /** Each check is a system call, so a rank with hundreds of peers takes them in turns. */
    private static final int CHECKS_PER_INSPECTION = 32;

    private static final char ADDRESS_SEPARATOR = '@';

    private final Host host;
    private final int rank;
    private final long jobId;
    private final Inbox inbox;
    private final Doorbell doorbell;
    private final Map<Integer, ShmLink> linksByRank = new HashMap<>();
    private final List<ShmLink> links = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    /** By slot. */
    private RingReader[] readers = {};

    private @Nullable Peers peers;
    private int nextToCheck;

    private ShmTransport(Host host, Settings settings, int rank, int size, long jobId) {
        this.host = host;
        this.rank = rank;
        this.jobId = jobId;
        RingPool pool = new RingPool(
                size - 1, settings.number(Setting.SHM_POOL_BYTES), settings.number(Setting.SHM_RING_BYTES));
        try {
            inbox = Inbox.create(host, pool, jobId, rank);
        } catch (RuntimeException e) {
            host.close();
            throw e;
        }
        doorbell = inbox.doorbell();
    }

    /** Makes the transport of a rank whose peers may be other processes. It needs {@link #whyUnavailable} to be empty. */
    public static ShmTransport betweenProcesses(Settings settings, int rank, int size, long jobId) {
        Optional<String> obstacle = whyUnavailable();
        if (obstacle.isPresent()) {
            throw new YonderException("the shm transport is not available: " + obstacle.get());
        }
        Host host = new LinuxHost(
                rank % settings.integer(Setting.HOSTS), settings.is(Setting.SHM_CROSS_MEMORY, "true"), jobId + rank);
        return new ShmTransport(host, settings, rank, size, jobId);
    }

    /** Makes the transport of a rank whose peers are threads that share the given host. */
    public static ShmTransport inProcess(InProcessHost host, Settings settings, int rank, int size) {
        return new ShmTransport(host.join(rank % settings.integer(Setting.HOSTS)), settings, rank, size, 0);
    }

    /** Says why processes cannot share memory here. */
    public static Optional<String> whyUnavailable() {
        return Linux.whyUnavailable();
    }

    /** Says why links will not be able to read their peers' memory. */
    public static Optional<String> whyNoCrossMemory(Settings settings) {
        if (!settings.is(Setting.SHM_CROSS_MEMORY, "true")) {
            return Optional.of("it is turned off by " + settings.describe(Setting.SHM_CROSS_MEMORY));
        }
        return whyUnavailable().or(ProcessMemory::whyDenied);
    }

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public String address() {
        return host.host() + ADDRESS_SEPARATOR + inbox.memory().handle();
    }

    @Override
    public boolean reaches(String peerAddress) {
        return peerAddress.startsWith(host.host() + ADDRESS_SEPARATOR);
    }

    @Override
    public void start(Peers peers) {
        this.peers = peers;
    }

    @Override
    public Link link(int peer) {
        return linkTo(peer);
    }

    @Override
    public boolean poll() {
        boolean happened = false;
        while (inbox.claimant(readers.length) >= 0) {
            adoptNextRing();
            happened = true;
        }
        for (RingReader reader : readers) {
            happened |= reader.read();
        }
        return happened;
    }

    @Override
    public void inspect(long nowNanos) {
        for (int checks = Math.min(CHECKS_PER_INSPECTION, links.size()); checks > 0; checks--) {
            nextToCheck = (nextToCheck + 1) % links.size();
            ShmLink link = links.get(nextToCheck);
            if (link.isPeerGone()) {
                // It writes no more, so one poll hands over its last bytes.
                poll();
                link.bury(peers());
            }
        }
    }

    @Override
    public void arm() {
        doorbell.arm();
    }

    @Override
    public void sleep(long timeoutNanos) {
        doorbell.sleep(timeoutNanos);
    }

    @Override
    public void disarm() {
        doorbell.disarm();
    }

    @Override
    public void wake() {
        try {
            doorbell.wake();
        } catch (IllegalStateException unmapped) {
            if (!closed.get()) {
                throw unmapped;
            }
        }
    }

    @Override
    public int connectedPeers() {
        return (int) links.stream().filter(ShmLink::isOpen).count();
    }

    @Override
    public boolean finish() {
        inbox.markFinished();
        boolean finished = inbox.claimant(readers.length) < 0;
        for (ShmLink link : links) {
            finished &= link.finish();
        }
        return finished;
    }

    @Override
    public SharedMemory sharedMemory() {
        return host;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            host.close();
        }
    }

    private void adoptNextRing() {
        int slot = readers.length;
        int sender = inbox.claimant(slot);
        RingReader reader = linkTo(sender).adopt(inbox, slot, peers().receiver(sender));
        readers = Arrays.copyOf(readers, slot + 1);
        readers[slot] = reader;
    }

    private ShmLink linkTo(int peer) {
        ShmLink link = linksByRank.get(peer);
        if (link == null) {
            link = open(peer, peers().address(peer));
            linksByRank.put(peer, link);
            links.add(link);
        }
        return link;
    }

    private ShmLink open(int peer, String address) {
        try {
            InboxMemory memory = host.openInbox(address.substring(address.indexOf(ADDRESS_SEPARATOR) + 1));
            return new ShmLink(rank, peer, Inbox.verify(memory, jobId, peer), "ended without leaving the job");
        } catch (LimitExceededException e) {
            // What this rank lacks says nothing about the peer, whose death would be announced to all.
            throw e;
        } catch (YonderException e) {
            return new ShmLink(rank, peer, null, "cannot be reached through shared memory: " + e.getMessage());
        }
    }

    private Peers peers() {
        return Objects.requireNonNull(peers, "the transport has not been started");
    }
}
