package dev.yonder.internal.protocol.zerocopy;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Offer;
import dev.yonder.internal.protocol.rendezvous.Pull;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One buffer of a message on one rank. The rank fetches it from its parent in chunks, and serves its children from the
 * chunks that have arrived. It is over when nothing touches its memory any more. Guarded by the engine lock.
 */
final class RelayedBuffer extends Completion.Plain {
    private static final int CHUNKS_IN_FLIGHT = 8;

    final long bytes;

    private final Relay relay;
    private final Rendezvous rendezvous;
    private final int index;
    private final long chunkBytes;
    private final ArrayDeque<Chunk> chunks = new ArrayDeque<>();
    private final List<Fetch> unanswered = new ArrayList<>();
    private final List<Offer> offers = new ArrayList<>();
    /** The bytes that each child has yet to fetch. */
    private final Map<Integer, Long> owed = new HashMap<>();

    private @Nullable MemorySegment memory;
    private String lack = "a destination";
    private long requested;
    private long present;
    private @Nullable RuntimeException childFailure;

    /** Why the buffer was aborted. It fails only once no device writes to its memory. */
    private @Nullable RuntimeException abortCause;

    RelayedBuffer(Relay relay, Rendezvous rendezvous, int index, long bytes, long chunkBytes) {
        this.relay = relay;
        this.rendezvous = rendezvous;
        this.index = index;
        this.bytes = bytes;
        this.chunkBytes = chunkBytes;
        if (bytes > 0) {
            relay.tree.children().forEach(child -> owed.put(child, bytes));
        }
    }

    boolean lacksDestination() {
        return memory == null && !isOver();
    }

    /** Says, for a long wait's warning, what the missing destination is. */
    void lacks(String destination) {
        lack = destination;
    }

    MemorySegment memory() {
        if (memory == null) {
            throw new IllegalStateException("a buffer has no place yet");
        }
        return memory;
    }

    /** Gives the buffer its memory: the source at the root, and elsewhere the destination. */
    void place(MemorySegment where) {
        memory = where;
        if (relay.isRoot()) {
            requested = bytes;
            present = bytes;
        }
        advance();
    }

    void ask(Fetch fetch) {
        RuntimeException failure = isOver() ? failure() : abortCause;
        if (failure != null) {
            rendezvous.refuse(fetch.child(), fetch.ticket(), failure);
        } else {
            unanswered.add(fetch);
            advance();
        }
    }

    /** Stops serving a child that has failed or died. */
    void drop(int child, RuntimeException reason) {
        if (owed.remove(child) != null) {
            noteShortfall(reason);
            unanswered.stream()
                    .filter(fetch -> fetch.child() == child)
                    .forEach(fetch -> rendezvous.refuse(child, fetch.ticket(), reason));
            unanswered.removeIf(fetch -> fetch.child() == child);
            advance();
        }
    }

    /** Fails the buffer, and takes its memory back from the transfers in flight. */
    void abort(RuntimeException reason) {
        chunks.forEach(chunk -> chunk.into().recall());
        offers.forEach(Offer::recall);
        unanswered.forEach(fetch -> rendezvous.refuse(fetch.child(), fetch.ticket(), reason));
        unanswered.clear();
        abortCause = abortCause != null ? abortCause : reason;
        failOnceUnpinned(abortCause);
    }

    private void failOnceUnpinned(RuntimeException reason) {
        chunks.stream()
                .map(Chunk::into)
                .filter(Loan::isPinned)
                .findAny()
                .ifPresentOrElse(pinned -> pinned.whenUnpinned(() -> failOnceUnpinned(reason)), () -> fail(reason));
    }

    private void advance() {
        if (memory == null || isOver() || abortCause != null) {
            return;
        }
        while (!chunks.isEmpty() && chunks.getFirst().pull().isOver()) {
            present += chunks.removeFirst().into().bytes();
        }
        while (requested < bytes && chunks.size() < CHUNKS_IN_FLIGHT && !isOver() && abortCause == null) {
            fetchNext();
        }
        List<Fetch> ready = unanswered.stream()
                .filter(fetch -> fetch.offset() + fetch.bytes() <= present)
                .toList();
        unanswered.removeAll(ready);
        ready.forEach(this::answer);
        if (present == bytes && owed.isEmpty() && offers.isEmpty()) {
            // Below the root, a child's failure does not spoil this rank's own copy.
            end(relay.isRoot() ? childFailure : null);
        }
    }

    private void fetchNext() {
        Loan into = Loan.of(memory().asSlice(requested, Math.min(chunkBytes, bytes - requested)))
                .allowPinning();
        Pull pull = rendezvous.expect(relay.tree.parent(), into);
        chunks.addLast(new Chunk(pull, into));
        relay.fetch(index, requested, into.bytes(), pull.ticket());
        requested += into.bytes();
        pull.whenOver(() -> {
            RuntimeException failure = pull.failure();
            if (failure != null) {
                relay.abort(failure);
            } else {
                advance();
            }
        });
    }

    private void answer(Fetch fetch) {
        Loan source = Loan.of(memory().asSlice(fetch.offset(), fetch.bytes()));
        Offer offer = rendezvous.answer(fetch.child(), fetch.ticket(), source, "a buffer of a message");
        offers.add(offer);
        offer.whenOver(() -> {
            offers.remove(offer);
            RuntimeException failure = offer.failure();
            if (failure != null) {
                noteShortfall(failure);
            }
            owed.computeIfPresent(fetch.child(), (_, rest) -> rest > fetch.bytes() ? rest - fetch.bytes() : null);
            advance();
        });
    }

    private void noteShortfall(RuntimeException reason) {
        if (childFailure == null) {
            childFailure = reason;
        }
    }

    @Override
    public String describe() {
        String what = "buffer " + index + " (" + bytes + " bytes) of " + relay.name;
        if (memory == null) {
            return lack + ", for " + what;
        }
        return present < bytes
                ? "rank " + relay.tree.parent() + " to pass on " + what
                : "ranks " + owed.keySet() + " to take " + what;
    }

    /** A child's request for a range. */
    record Fetch(int child, long offset, long bytes, long ticket) {}

    private record Chunk(Pull pull, Loan into) {}
}
