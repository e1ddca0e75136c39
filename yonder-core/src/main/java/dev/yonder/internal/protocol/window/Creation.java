package dev.yonder.internal.protocol.window;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.message.Closings;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.window.part.Fault;
import dev.yonder.internal.protocol.window.part.Site;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The collective steps that make one window. After each, all members go on or all throw. During a turn. */
final class Creation {
    private static final Collective CALL = Collective.WINDOW_CREATE;
    private static final int HANDLE_BYTES = 96;
    private static final int FAULT_BYTES = 512;

    private final Windows windows;
    private final Collectives collectives;
    private final Members members;
    private final Wish wish;
    private final @Nullable SharedMemory shared;
    private SharedMemory.@Nullable Region region;

    Creation(Windows windows, Collectives collectives, Wish wish) {
        this.windows = windows;
        this.collectives = collectives;
        this.members = collectives.members();
        this.wish = wish;
        this.shared = wish.kind() == Wish.Kind.ALLOCATE ? windows.sharedMemory() : null;
    }

    WindowState run(Runnable whenClosed) {
        Site site = new Site(windows.engine(), members, Closings.key(members, collectives.nextSerial()));
        together(() -> {
            wish.check();
            windows.checkRoom();
        });
        Card[] cards = exchangeCards();
        Floorplan plan = new Floorplan(wish, cards, members.rank());
        WindowState window = null;
        try {
            SharedMemory.Region own = obtainRegion(plan, cards);
            own.seal();
            window = windows.add(
                    new WindowState(windows, site, new Assembly(site, wish, plan, own, collectives), whenClosed));
            // No member may send before all can serve.
            collectives.barrier(CALL);
            return window;
        } catch (RuntimeException | Error e) {
            if (e instanceof Error) {
                collectives.abandon(CALL, e);
            }
            if (window != null) {
                window.discard();
            } else if (region != null) {
                region.close();
            }
            throw e;
        }
    }

    private Card[] exchangeCards() {
        long[] words = new long[members.size() * Card.WORDS];
        collectives.allGather(CALL, MemorySegment.ofArray(Card.of(wish, shared).words()), MemorySegment.ofArray(words));
        Card[] cards = new Card[members.size()];
        for (int rank = 0; rank < cards.length; rank++) {
            cards[rank] = Card.at(words, rank);
            if (cards[rank].terms() != cards[0].terms()) {
                throw new CollectiveMismatchException("rank 0 called " + Wish.describe(cards[0].terms())
                        + " where rank " + rank + " called " + Wish.describe(cards[rank].terms()));
            }
        }
        return cards;
    }

    private SharedMemory.Region obtainRegion(Floorplan plan, Card[] cards) {
        int creator = plan.mates()[0];
        together(() -> {
            if (creator == members.rank()) {
                region = create(plan);
            }
        });
        if (Arrays.stream(cards).anyMatch(card -> card.host() != Card.ALONE)) {
            String handle = gather(region == null ? "" : region.handle(), HANDLE_BYTES, creator);
            together(() -> {
                if (region == null && shared != null) {
                    region = shared.map(handle);
                }
            });
        }
        return Objects.requireNonNull(region);
    }

    private SharedMemory.Region create(Floorplan plan) {
        try {
            return shared == null ? new PrivateRegion(plan.bytes()) : shared.create(plan.bytes());
        } catch (LimitExceededException e) {
            throw new LimitExceededException(e.getMessage() + "; " + plan.describe());
        }
    }

    /** Runs this rank's share of a step, and throws on every member if any share failed. */
    private void together(Runnable share) {
        RuntimeException failure = null;
        try {
            share.run();
        } catch (RuntimeException e) {
            failure = e;
        }
        long first =
                collectives.allReduce(CALL, Op.MIN, DataType.LONG, failure == null ? members.size() : members.rank());
        if (first == members.size()) {
            return;
        }
        Fault own = failure != null && first == members.rank() ? Fault.of(failure) : new Fault(Long.MAX_VALUE, "");
        long kind = collectives.allReduce(CALL, Op.MIN, DataType.LONG, own.kind());
        RuntimeException agreed = new Fault(kind, gather(own.text(), FAULT_BYTES, (int) first))
                .exception(Wish.describe(wish.terms()) + " failed on rank " + first);
        if (failure != null) {
            agreed.initCause(failure);
        }
        throw agreed;
    }

    /** Gives one member's text, cut to so many bytes. */
    private String gather(String own, int bytes, int from) {
        byte[] all = new byte[members.size() * bytes];
        byte[] mine = Arrays.copyOf(own.getBytes(StandardCharsets.UTF_8), bytes);
        collectives.allGather(CALL, MemorySegment.ofArray(mine), MemorySegment.ofArray(all));
        return new String(all, from * bytes, bytes, StandardCharsets.UTF_8).replace("\0", "");
    }
}
