package dev.yonder.internal.protocol.tagged;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Spans;
import dev.yonder.internal.protocol.tagged.Receive.Mode;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The calls with which a thread receives one team's tagged messages. Ranks are the team's. */
public final class Receives {
    private static final int ANY = MatchTable.ANY;

    private final Engine engine;
    private final Waiting waiting;
    private final TeamMessages team;
    private final Members members;
    private final ReceiveWaits waits;
    private final Consumer<UnexpectedMessage> toMatching;

    /** A finished receive, kept for reuse. Guarded by the engine lock. */
    private @Nullable Receive spare;

    Receives(Engine engine, TeamMessages team) {
        this.engine = engine;
        this.waiting = engine.waiting();
        this.team = team;
        this.members = team.members();
        this.waits = new ReceiveWaits(engine);
        this.toMatching = new ToMatching(team);
    }

    /** Receives into memory of any kind. After a timeout nothing has been received. */
    public <R> R receive(
            int rank,
            int tag,
            MemorySegment into,
            @Nullable Layout layout,
            long timeoutNanos,
            Envelope.Reader<R> reader) {
        HandlerThread.refuse("receive");
        Object base = Spans.base(into);
        int jobRank = check(rank, tag, base, into.byteSize(), layout);
        return postAndSpin(jobRank, tag, base, into.address(), into.byteSize(), layout, timeoutNanos, reader);
    }

    /** Receives into the places that a layout covers. */
    public <R> R receive(int rank, int tag, MemorySegment into, Layout layout, Envelope.Reader<R> reader) {
        return receive(rank, tag, range(into, layout), ifGapped(layout), Waiting.FOREVER, reader);
    }

    /** A layout with no gaps is a plain range, which a large message reaches with no buffer between. */
    private static MemorySegment range(MemorySegment into, Layout layout) {
        layout.requireWithin(0, into.byteSize());
        return layout.isContiguous() ? into.asSlice(layout.lowestByte(), layout.bytes()) : into;
    }

    private static @Nullable Layout ifGapped(Layout layout) {
        return layout.isContiguous() ? null : layout;
    }

    /** Posts a {@linkplain #check checked} receive and spins for it in one hold of the lock. Most messages come within that. */
    <R> R postAndSpin(
            int jobRank,
            int tag,
            Object base,
            long address,
            long bytes,
            @Nullable Layout layout,
            long timeoutNanos,
            Envelope.Reader<R> reader) {
        Receive receive;
        engine.lock();
        try {
            receive = spare != null ? spare : new Receive(team, Mode.FILL);
            spare = null;
            try {
                team.post(receive.expect(jobRank, tag).into(base, address, bytes, layout));
                if (waiting.spin(receive, timeoutNanos) && receive.isFilled()) {
                    return recycle(receive, reader);
                }
            } catch (RuntimeException | Error e) {
                receive.abandon();
                throw e;
            }
        } finally {
            engine.unlock();
        }
        return finish(receive, timeoutNanos, reader);
    }

    /** Receives so that {@link #putBack} can undo it. */
    Envelope receiveTentatively(int rank, int tag, MemorySegment into) {
        Receive receive = fill(rank, tag, into, null);
        engine.lock();
        try {
            team.post(receive);
            waiting.spin(receive, Waiting.FOREVER);
        } catch (RuntimeException | Error e) {
            receive.abandon();
            throw e;
        } finally {
            engine.unlock();
        }
        waits.await(receive, Waiting.FOREVER, toMatching);
        UnexpectedMessage claimed = receive.claimed;
        return (claimed == null ? receive : accept(claimed, receive, Waiting.FOREVER, toMatching)).result();
    }

    private <R> R recycle(Receive filled, Envelope.Reader<R> reader) {
        R result = filled.result(reader);
        filled.recycle();
        spare = filled;
        return result;
    }

    private <R> R finish(Receive receive, long timeoutNanos, Envelope.Reader<R> reader) {
        if (!waits.await(receive, timeoutNanos, toMatching)) {
            throw waiting.timedOut(receive, timeoutNanos);
        }
        UnexpectedMessage claimed = receive.claimed;
        if (claimed != null) {
            return accept(claimed, receive, timeoutNanos, toMatching).result(reader);
        }
        engine.lock();
        try {
            return recycle(receive, reader);
        } finally {
            engine.unlock();
        }
    }

    /** Starts a receive that borrows the destination. */
    public Completion<Envelope> receiveAsync(int rank, int tag, MemorySegment into) {
        return startAsync(rank, tag, Spans.base(into), into.address(), into.byteSize(), null);
    }

    /** The same for the places that a layout covers. */
    public Completion<Envelope> receiveAsync(int rank, int tag, MemorySegment into, Layout layout) {
        MemorySegment range = range(into, layout);
        return startAsync(rank, tag, Spans.base(range), range.address(), range.byteSize(), ifGapped(layout));
    }

    private Receive startAsync(int rank, int tag, Object base, long address, long bytes, @Nullable Layout layout) {
        if (!Spans.isFreeToBorrow(base)) {
            Loan.checkBorrowable(Spans.segment(base, address, bytes));
        }
        Receive receive = fill(rank, tag, base, address, bytes, layout);
        engine.lock();
        try {
            team.post(receive);
            return receive;
        } finally {
            engine.unlock();
        }
    }

    /** Waits for a message, and gives it in an array of its size. If the heap has no room, the message stays. */
    public Whole receiveWhole(int rank, int tag) {
        HandlerThread.refuse("receiveBytes");
        Receive claim = look(Mode.CLAIM_FOR_ARRAY, rank, tag);
        postAndAwait(claim, Waiting.FOREVER);
        byte[] array = claim.array;
        if (array != null) {
            return new Whole(claim.result().rank(), array);
        }
        try {
            FaultPoints.allocation();
            array = new byte[(int) claim.result().bytes()];
        } catch (OutOfMemoryError e) {
            engine.lock();
            try {
                team.unclaim(claim);
            } finally {
                engine.unlock();
            }
            throw e;
        }
        accept(
                Objects.requireNonNull(claim.claimed),
                fill(ANY, ANY, MemorySegment.ofArray(array), null),
                Waiting.FOREVER,
                toMatching);
        return new Whole(claim.result().rank(), array);
    }

    /** A message in an array of its size, and its sender's rank in the team. */
    @SuppressWarnings("ArrayRecordComponent") // The array is handed over, and records of this type are never compared.
    public record Whole(int rank, byte[] bytes) {}

    /** Starts a receive into an array of the message's size. */
    public ByteArrayReceive receiveWholeAsync(int rank, int tag) {
        Receive claim = look(Mode.CLAIM_FOR_ARRAY, rank, tag);
        return engine.locked(() -> {
            team.post(claim);
            return new ByteArrayReceive(claim);
        });
    }

    /** Waits for a message and leaves it where it is. Gives null after a timeout. */
    public @Nullable Envelope probe(int rank, int tag, long timeoutNanos) {
        Receive probe = look(Mode.PROBE, rank, tag);
        return find(probe, timeoutNanos) ? probe.result() : null;
    }

    /** Waits for a message and takes it out of matching. Gives null after a timeout. */
    public @Nullable Claim claim(int rank, int tag, long timeoutNanos) {
        Receive claim = look(Mode.CLAIM, rank, tag);
        return find(claim, timeoutNanos) ? new Claim(claim) : null;
    }

    /** Checks a receive of up to so many bytes whose destination is not host memory. */
    public Reservation reserve(int rank, int tag, long capacity) {
        return new Reservation(engine, this, claimOf(rank, tag, capacity), toMatching);
    }

    private Receive claimOf(int rank, int tag, long capacity) {
        Receive claim = look(Mode.CLAIM, rank, tag);
        claim.layout = Layout.contiguous(DataType.BYTE, capacity);
        return claim;
    }

    /** Runs a probe or a claim. With no timeout it is never posted, so it does not fail because a rank has left. */
    private boolean find(Receive look, long timeoutNanos) {
        return timeoutNanos > 0
                ? postAndAwait(look, timeoutNanos)
                : matchNow(look) || (!waiting.test(look) && matchNow(look));
    }

    private boolean matchNow(Receive look) {
        engine.lock();
        try {
            team.checkOpen();
            return team.match(look);
        } finally {
            engine.unlock();
        }
    }

    /** Refuses bad arguments of a receive, and gives the sender's rank in the job, or any. */
    int check(int rank, int tag, Object base, long bytes, @Nullable Layout layout) {
        Spans.checkWritable(base);
        if (layout != null) {
            layout.requireWithin(0, bytes);
            layout.requireNoOverlap();
        }
        if (tag < ANY) {
            throw new IllegalArgumentException("a tag must be 0 or more, or ANY_TAG, not " + tag);
        }
        return rank == ANY ? ANY : members.jobRank(rank);
    }

    private Receive fill(int rank, int tag, MemorySegment into, @Nullable Layout layout) {
        return fill(rank, tag, Spans.base(into), into.address(), into.byteSize(), layout);
    }

    private Receive fill(int rank, int tag, Object base, long address, long bytes, @Nullable Layout layout) {
        return new Receive(team, Mode.FILL)
                .expect(check(rank, tag, base, bytes, layout), tag)
                .into(base, address, bytes, layout);
    }

    private Receive look(Mode mode, int rank, int tag) {
        return new Receive(team, mode).expect(check(rank, tag, MemorySegment.NULL, 0, null), tag);
    }

    boolean postAndAwait(Receive look, long timeoutNanos) {
        engine.run(() -> {
            team.post(look);
            waiting.spin(look, timeoutNanos);
        });
        return waits.await(look, timeoutNanos, toMatching);
    }

    /** Finishes a matched message on the calling thread, and gives the receive that took it. If it throws, it gives the message back. */
    private Receive accept(
            UnexpectedMessage arrival, Receive wanted, long timeoutNanos, Consumer<UnexpectedMessage> back) {
        Loan place;
        try {
            place = wanted.layout == null
                    ? Loan.toWrite(wanted.destination().asSlice(0, arrival.bytes))
                    : team.roomToUnpack(arrival.bytes);
        } catch (RuntimeException | Error e) {
            engine.run(() -> back.accept(arrival));
            throw e;
        }
        try {
            Receive receive = new Receive(team, Mode.FILL)
                    .expect(wanted.source, wanted.tag)
                    .into(place.memory(), null);
            engine.run(() -> {
                engine.checkRunning();
                if (!team.hand(arrival, receive)) {
                    back.accept(arrival);
                }
                waiting.spin(receive, timeoutNanos);
            });
            if (!waits.await(receive, timeoutNanos, back)) {
                throw waiting.timedOut(receive, timeoutNanos);
            }
            if (wanted.layout == null) {
                place.settle(arrival.bytes);
            } else {
                wanted.fill(0, place.memory(), 0, arrival.bytes);
            }
            return receive;
        } finally {
            engine.run(place::recall);
        }
    }

    /** Returns a received message to matching, because the call that received it is about to throw. */
    public void putBack(Envelope received, MemorySegment into) {
        engine.run(() -> {
            // A rank that has stopped has no pool for the copy, and no later receive.
            if (engine.isRunning()) {
                team.putBack(received, into);
            }
        });
    }

    /** Returns a message to matching. It is a class because a lambda takes longer to link in a cold JVM. */
    private record ToMatching(TeamMessages team) implements Consumer<UnexpectedMessage> {
        @Override
        public void accept(UnexpectedMessage arrival) {
            team.putBack(arrival);
        }
    }

    /** A message that was taken out of matching, and can be received once. */
    public final class Claim {
        private final Receive claim;

        private Claim(Receive claim) {
            this.claim = claim;
            engine.run(() -> team.holdClaim(claim));
        }

        public Envelope envelope() {
            return claim.result();
        }

        public Envelope receive(MemorySegment into, @Nullable Layout layout) {
            HandlerThread.refuse("receive");
            Receive wanted = fill(ANY, ANY, into, layout);
            return accept(engine.locked(() -> take(wanted)), wanted, Waiting.FOREVER, this::keep)
                    .result();
        }

        public Completion<Envelope> receiveAsync(MemorySegment into, @Nullable Layout layout) {
            Loan.checkBorrowable(into);
            Receive receive = fill(ANY, ANY, into, layout);
            engine.run(() -> {
                UnexpectedMessage arrival = take(receive);
                if (!team.hand(arrival, receive)) {
                    keep(arrival);
                }
            });
            return receive;
        }

        private void keep(UnexpectedMessage arrival) {
            claim.claimed = arrival;
            team.holdClaim(claim);
        }

        /** Hands the message to a receive of up to so many bytes whose destination is not host memory. */
        public Reservation reserve(long capacity) {
            Receive limited = claimOf(ANY, ANY, capacity);
            engine.run(() -> team.hand(take(limited), limited));
            return new Reservation(engine, Receives.this, limited, this::keep);
        }

        private UnexpectedMessage take(Receive receive) {
            engine.checkRunning();
            UnexpectedMessage arrival = claim.claimed;
            if (arrival == null) {
                throw new IllegalStateException("this message has been received, or its team closed");
            }
            if (arrival.bytes > receive.capacity()) {
                if (team.dropsOversized) {
                    team.releaseClaim(claim);
                    team.discard(arrival);
                }
                throw receive.tooSmall(arrival.peer.rank(), arrival.tag, arrival.bytes);
            }
            team.releaseClaim(claim);
            return arrival;
        }
    }
}
