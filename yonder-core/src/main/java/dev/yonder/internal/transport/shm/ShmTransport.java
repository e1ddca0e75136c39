package dev.yonder.internal.transport.shm;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.platform.Linux;
import dev.yonder.internal.platform.ProcessMemory;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.DescriptorShortage;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries messages through rings in the receiver's inbox, which senders claim on first use. */
public final class ShmTransport implements Transport {
    /** Each check is a system call, so a rank with hundreds of peers takes them in turns. */
    private static final int CHECKS_PER_INSPECTION = 32;

    /** A thread's ring takes all its memory at once, which adds up where threads outnumber cores. */
    private static final long CROWDED_THREADS_RING_BYTES = 128 << 10;

    private static final char ADDRESS_SEPARATOR = '@';

    private final Host host;
    private final long jobId;
    private final Inbox inbox;
    private final Doorbell doorbell;
    private final Map<Integer, ShmLink> linksByRank = new HashMap<>();
    private final List<ShmLink> links = new ArrayList<>();

    private final IncomingRings incoming;
    private final DescriptorShortage shortage;

    /** The handles of the peers' inboxes that this rank has lacked a descriptor for. */
    private final Map<Integer, String> unopened = new HashMap<>();

    private @Nullable Peers peers;
    private boolean closed;
    private int claimedSlots;
    private int nextToCheck;

    private ShmTransport(Host host, Settings settings, int rank, int size, long jobId, long largestRingBytes) {
        this.host = host;
        this.jobId = jobId;
        this.shortage = new DescriptorShortage(settings);
        RingPool pool = new RingPool(size - 1, settings.number(Setting.SHM_POOL_BYTES), largestRingBytes);
        try {
            inbox = Inbox.create(host, pool, jobId, rank);
        } catch (RuntimeException e) {
            host.close();
            throw e;
        }
        doorbell = inbox.doorbell();
        incoming = new IncomingRings(doorbell, pool.slots(), this::adopt);
    }

    /** Makes the transport of a rank whose peers may be other processes. It needs {@link #whyUnavailable} to be empty. */
    public static ShmTransport betweenProcesses(Settings settings, int rank, int size, long jobId) {
        Optional<String> obstacle = whyUnavailable();
        if (obstacle.isPresent()) {
            throw new YonderException("the shm transport is not available: " + obstacle.get());
        }
        Host host = new LinuxHost(
                rank % settings.integer(Setting.HOSTS), settings.is(Setting.SHM_CROSS_MEMORY, "true"), jobId + rank);
        return new ShmTransport(host, settings, rank, size, jobId, settings.number(Setting.SHM_RING_BYTES));
    }

    /** Makes the transport of a rank whose peers are threads that share the given host. */
    public static ShmTransport inProcess(InProcessHost host, Settings settings, int rank, int size) {
        long ringBytes = settings.number(Setting.SHM_RING_BYTES);
        if (size > Runtime.getRuntime().availableProcessors()) {
            ringBytes = Math.min(ringBytes, CROWDED_THREADS_RING_BYTES);
        }
        return new ShmTransport(host.join(rank % settings.integer(Setting.HOSTS)), settings, rank, size, 0, ringBytes);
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
        ShmLink link = linksByRank.get(peer);
        if (link != null) {
            return link;
        }
        String address = peers().address(peer);
        return open(peer, address.substring(address.indexOf(ADDRESS_SEPARATOR) + 1));
    }

    @Override
    public boolean poll() {
        return incoming.poll();
    }

    @Override
    public void inspect(long nowNanos) {
        if (!unopened.isEmpty()) {
            openAgain();
        }
        adoptAll();
        incoming.dropQuiet();
        for (int checks = Math.min(CHECKS_PER_INSPECTION, links.size()); checks > 0; checks--) {
            nextToCheck = (nextToCheck + 1) % links.size();
            ShmLink link = links.get(nextToCheck);
            if (link.isPeerGone()) {
                // It may have claimed its ring just before it went.
                adoptAll();
                link.drainAndReportDeath();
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

    /** Any thread may call this, so it must not meet {@link #close}. */
    @Override
    public synchronized void wake() {
        if (!closed) {
            doorbell.wake();
        }
    }

    @Override
    public int connectedPeers() {
        return (int) links.stream().filter(ShmLink::isOpen).count();
    }

    @Override
    public boolean finish() {
        inbox.markFinished();
        adoptAll();
        boolean finished = true;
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
    public synchronized void close() {
        if (!closed) {
            closed = true;
            links.forEach(ShmLink::drop);
            host.close();
        }
    }

    /** The number of rings that every poll looks at, for tests. */
    int polledRings() {
        return incoming.polledRings();
    }

    private void adoptAll() {
        while (inbox.claimant(claimedSlots) >= 0) {
            claimedSlots++;
        }
        incoming.adoptFirst(claimedSlots);
    }

    private @Nullable RingReader adopt(int slot) {
        String handle = inbox.handleOfSender(slot);
        if (handle == null) {
            return null;
        }
        int sender = inbox.claimant(slot);
        ShmLink known = linksByRank.get(sender);
        ShmLink link = known != null ? known : open(sender, handle);
        return link.isUnopened() ? null : link.adopt(slot);
    }

    private ShmLink open(int peer, String handle) {
        ShmLink link = new ShmLink(inbox, peer, peers());
        if (!tryOpen(link, peer, handle)) {
            unopened.put(peer, handle);
        }
        linksByRank.put(peer, link);
        links.add(link);
        return link;
    }

    private boolean tryOpen(ShmLink link, int peer, String handle) {
        try {
            link.open(Inbox.verify(host.openInbox(handle), jobId, peer), "ended without leaving the job");
        } catch (LimitExceededException e) {
            // This rank has run out of descriptors. That must not count as the peer's death, which would be announced
            // to all.
            if (shortage.hasLasted()) {
                throw e;
            }
            return false;
        } catch (YonderException e) {
            link.open(null, "cannot be reached through shared memory: " + e.getMessage());
        }
        return true;
    }

    /**
     * Retries the inboxes that could not be opened. Meanwhile those peers' notices were skipped and their doorbells not
     * rung, so both are made up for.
     */
    private void openAgain() {
        for (int peer : List.copyOf(unopened.keySet())) {
            ShmLink link = Objects.requireNonNull(linksByRank.get(peer));
            if (tryOpen(link, peer, Objects.requireNonNull(unopened.get(peer)))) {
                unopened.remove(peer);
                incoming.noticeAll();
                link.ring();
            }
        }
    }

    private Peers peers() {
        return Objects.requireNonNull(peers, "the transport has not been started");
    }
}
