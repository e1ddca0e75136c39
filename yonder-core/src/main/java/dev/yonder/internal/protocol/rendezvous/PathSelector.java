package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.transport.Link;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The one place that chooses how the bytes of a transfer move. Within a host, each pair of {@link BufferKind}s has its
 * copier. Between hosts, and where a copier cannot be had, the bytes are streamed.
 *
 * <pre>
 * from \ to   HEAP                NATIVE              MAPPED
 * HEAP        stream              stream              the sender copies
 * NATIVE      stream              the kernel reads    the sender copies
 * MAPPED      the receiver copies, whatever the destination
 * </pre>
 */
final class PathSelector {
    /** Below this, two copies through a ring cost less than the system call and its page walk. */
    private static final long LEAST_REMOTE_READ_BYTES = 64 << 10;

    /**
     * On Zen 3 the kernel copies five times slower if the destination's offset in its page is 1 to 31 bytes above the
     * source's.
     */
    private static final long SLOW_DISTANCE_BYTES = 32;

    private static final int PAGE_BYTES = 4096;

    private final Engine engine;
    private final LongMap<Offer> offers;
    private final PoolMappings mappings;
    private final LongMap<PathTimings> timings = new LongMap<>();

    PathSelector(Engine engine, LongMap<Offer> offers, PoolMappings mappings) {
        this.engine = engine;
        this.offers = offers;
        this.mappings = mappings;
    }

    /** Whether payloads from a peer are always streamed, so that the receiver need not learn their address. */
    boolean onlyStreams(Peer peer) {
        return peer.rank() != engine.rank()
                && peer.sharedMemory() == null
                && !peer.link().readsMemory();
    }

    /** Whether the receiver could copy a payload straight from its place. The base is that of a span. */
    boolean needsOneCopy(Peer peer, Object base) {
        return peer.rank() == engine.rank()
                || (base instanceof MemorySegment source && mappings.isMappable(source, peer));
    }

    /** The source address to put in an offer: a place in the pool (negative), a native address, or 0 for the heap. */
    long addressFor(Peer peer, Loan source) {
        long place = mappings.placeOf(source.memory(), peer);
        return place != PoolMappings.NO_PLACE ? place : source.address();
    }

    /** The place in this rank's pool to which the sender should copy, if that is the best path. */
    long placeToFill(Peer peer, Descriptor offered, Loan into) {
        return BufferKind.at(offered.address()) == BufferKind.MAPPED
                ? PoolMappings.NO_PLACE
                : mappings.placeOf(into.memory(), peer);
    }

    /** Gives the copier with which the receiver can take an offer by itself, or null if it must ask the sender. */
    @Nullable
    Copier atReceiver(Pull pull, Descriptor offered) {
        if (pull.peer.rank() == engine.rank()) {
            Offer own = offers.get(offered.id());
            return own == null ? null : between(own.source, pull.into);
        }
        BufferKind source = BufferKind.at(offered.address());
        if (source == BufferKind.MAPPED) {
            MemorySegment mapped = mappings.at(pull.peer.rank(), offered.address(), offered.bytes());
            return mapped == null ? null : between(Loan.of(mapped), pull.into);
        }
        boolean bothNative = source == BufferKind.NATIVE && BufferKind.at(pull.into.address()) == BufferKind.NATIVE;
        return bothNative && mayRead(pull.peer, offered, pull.into) && readWins(pull) ? byKernel(pull, offered) : null;
    }

    private static Copier byKernel(Pull pull, Descriptor offered) {
        Link link = pull.peer.link();
        Loan into = pull.into;
        return (offset, bytes) -> into.holds()
                && link.readMemory(offered.address() + offset, into.memory().asSlice(offset, bytes));
    }

    private static boolean mayRead(Peer peer, Descriptor offered, Loan into) {
        long distance = Math.floorMod(into.address() - offered.address(), PAGE_BYTES);
        return offered.bytes() >= LEAST_REMOTE_READ_BYTES
                && (distance == 0 || distance >= SLOW_DISTANCE_BYTES)
                && peer.link().readsMemory();
    }

    /** Whether an offer will be streamed whatever kind of buffer the receiver has. */
    static boolean isSurelyStreamed(Peer peer, Offer offer) {
        if (peer.sharedMemory() == null) {
            return !RemoteReads.mayServe(peer, offer.source);
        }
        BufferKind kind = BufferKind.at(offer.address);
        return kind == BufferKind.HEAP || (kind == BufferKind.NATIVE && offer.source.bytes() < LEAST_REMOTE_READ_BYTES);
    }

    /** Whether a payload for this host is large enough to be read in place, but lies on the heap or may not be read. */
    static boolean cannotReadInPlace(Peer peer, long address, long bytes) {
        return peer.sharedMemory() != null
                && bytes >= LEAST_REMOTE_READ_BYTES
                && (BufferKind.at(address) == BufferKind.HEAP || !peer.link().readsMemory());
    }

    /** Chooses by the times of earlier transfers of this size from this peer, and times this one. */
    private boolean readWins(Pull pull) {
        long key = Frame.pair(pull.peer.rank(), Long.numberOfLeadingZeros(pull.bytes));
        PathTimings known = timings.get(key);
        PathTimings timing = known != null ? known : new PathTimings();
        if (known == null) {
            timings.put(key, timing);
        }
        boolean read = timing.nextIsRead();
        long start = System.nanoTime();
        pull.whenOver(() -> {
            if (pull.failure() == null) {
                timing.record(read, (double) (System.nanoTime() - start) / pull.bytes);
            }
        });
        return read;
    }

    /** Gives the copier with which the sender can fill the place that the receiver named, or null if it must stream. */
    @Nullable
    Copier atSender(Peer peer, Loan source, long place) {
        MemorySegment mapped = mappings.at(peer.rank(), place, source.bytes());
        return mapped == null ? null : between(source, Loan.of(mapped));
    }

    private static Copier between(Loan source, Loan into) {
        return (offset, bytes) -> {
            if (!source.holds() || !into.holds()) {
                return false;
            }
            MemorySegment.copy(source.memory(), offset, into.memory(), offset, bytes);
            return true;
        };
    }

    /** Copies a range of one transfer, and tells whether it could. It throws if an arena closes meanwhile. */
    interface Copier {
        boolean copy(long offset, long bytes);
    }
}
