package dev.yonder.internal.protocol.mailbox;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's side of a mailbox. A round ends in two steps: each rank waits for a receipt from the ranks that it wrote
 * to, and then all enter an all-reduce. The sending side is guarded by this object's monitor, which is taken before the
 * engine lock.
 */
public final class MailboxState {
    private static final int PAGE_RANKS = 256;

    /**
     * Each rank adds its mailbox's serial number above this bit of its count, so the sum shows if ranks mixed up two
     * mailboxes.
     */
    private static final int SERIAL_SHIFT = 48;

    /**
     * A rank that knows of an overflow contributes this in place of its count. A second all-reduce then finds the full
     * rank.
     */
    private static final long OVERFLOW = 1L << 32;

    private final Engine engine;
    private final MailboxFrames frames;
    private final Collectives team;
    private final Members members;
    private final long key;

    private final @Nullable Packer[] @Nullable [] pages;
    private final List<Integer> receivers = new ArrayList<>();
    private final Quota sendable;
    private int phase;
    private long sent;
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    // Changed under the engine lock.
    private final List<Inbox> inboxes;
    private final NavigableSet<Integer> owingReceipt = new ConcurrentSkipListSet<>();

    /** A rank whose receipt said that it had no room for its round. */
    private volatile int overflowedRank = Wait.NOBODY;

    MailboxState(Engine engine, MailboxFrames frames, Collectives team, long key) {
        this.engine = engine;
        this.frames = frames;
        this.team = team;
        this.members = team.members();
        this.key = key;
        this.sendable = new Quota(engine.settings());
        this.inboxes = Stream.generate(() -> new Inbox(new Quota(engine.settings())))
                .limit(MailboxFrames.PHASES)
                .toList();
        this.pages = new Packer[Math.ceilDiv(members.size(), PAGE_RANKS)][];
    }

    /** What a round brought: the number of records that the team sent, and those for this rank by sender. */
    public record Round(long total, List<Unpacker> senders) {}

    public synchronized void send(int rank, long value) {
        Packer packer = admit(rank, Long.BYTES);
        try {
            packer.add(value);
        } catch (RuntimeException | Error e) {
            // A record that is counted and missing would garble all that follow.
            failure = e;
            throw e;
        }
        sent++;
    }

    public synchronized void send(int rank, MemorySegment record) {
        Loan.checkReadable(record);
        Packer packer = admit(rank, record.byteSize());
        try {
            packer.add(record);
        } catch (RuntimeException | Error e) {
            // Half a record would garble all that follow.
            failure = e;
            throw e;
        }
        sent++;
    }

    /** Counts a record against the quota, as the whole words that it may take, unless it is refused. */
    private Packer admit(int rank, long bytes) {
        checkUsable();
        members.jobRank(rank);
        if (!sendable.take(Math.max(1, Math.ceilDiv(bytes, Long.BYTES)) * Long.BYTES)) {
            throw sendable.exceeded("with a record of " + bytes + " bytes, rank " + engine.rank() + " would send");
        }
        return packer(rank);
    }

    private Packer packer(int rank) {
        int jobRank = members.jobRank(rank);
        @Nullable Packer[] page = pages[rank / PAGE_RANKS];
        if (page == null) {
            page = new Packer[Math.min(PAGE_RANKS, members.size())];
            pages[rank / PAGE_RANKS] = page;
        }
        Packer packer = page[rank % PAGE_RANKS];
        if (packer == null) {
            packer = new Packer(engine.settings().eagerBytes() / Long.BYTES, batch -> ship(jobRank, batch));
            page[rank % PAGE_RANKS] = packer;
            receivers.add(rank);
        }
        return packer;
    }

    private void ship(int jobRank, MemorySegment batch) {
        engine.run(() -> {
            engine.checkRunning();
            frames.sendBatch(jobRank, key, phase, batch);
        });
    }

    private void checkUsable() {
        if (closed) {
            throw new IllegalStateException("the mailbox is closed");
        }
        if (failure != null) {
            throw new IllegalStateException("the mailbox has failed: " + failure, failure);
        }
        engine.checkRunning();
    }

    /** Collective. */
    public Round exchange() {
        team.lock(Collective.MAILBOX_EXCHANGE);
        try {
            checkUsable();
            return endRound();
        } finally {
            team.unlock();
        }
    }

    private Round endRound() {
        try {
            Sealed round = sealAndAwaitReceipts();
            // Another thread may have closed the mailbox, which drops receipts and records.
            checkUsable();
            long total = sum(round.sent);
            checkUsable();
            return new Round(total, engine.locked(inboxes.get(round.phase)::empty));
        } catch (RuntimeException | Error e) {
            failure = e;
            throw e;
        }
    }

    private Sealed sealAndAwaitReceipts() {
        try {
            Sealed round = seal();
            engine.waiting().await(new Receipts());
            return round;
        } catch (RuntimeException | Error e) {
            team.abandon(Collective.MAILBOX_EXCHANGE, e);
            throw e;
        }
    }

    private record Sealed(int phase, long sent) {}

    private synchronized Sealed seal() {
        for (int rank : receivers) {
            packer(rank).finish();
            int jobRank = members.jobRank(rank);
            engine.run(() -> {
                if (!engine.roster().isDead(jobRank)) {
                    owingReceipt.add(jobRank);
                    frames.sendSeal(jobRank, key, phase);
                }
            });
        }
        forgetPackers();
        Sealed round = new Sealed(phase, sent);
        phase = (phase + 1) % MailboxFrames.PHASES;
        sent = 0;
        sendable.renew();
        return round;
    }

    private void forgetPackers() {
        receivers.forEach(rank -> pages[rank / PAGE_RANKS] = null);
        receivers.clear();
    }

    private long sum(long count) {
        long serial = (long) Frame.low(key) << SERIAL_SHIFT;
        long own = serial + (overflowedRank == Wait.NOBODY ? count : OVERFLOW);
        long total = team.allReduce(Collective.MAILBOX_EXCHANGE, Op.SUM, DataType.LONG, own) - serial * members.size();
        if (total < 0 || total >= OVERFLOW) {
            checkOverflow();
        }
        if (total >>> SERIAL_SHIFT != 0) {
            throw new CollectiveMismatchException("rank " + engine.rank()
                    + " entered Mailbox.exchange where another rank entered that of another mailbox");
        }
        return total;
    }

    private void checkOverflow() {
        long full = team.allReduce(Collective.MAILBOX_EXCHANGE, Op.MAX, DataType.LONG, overflowedRank);
        if (full != Wait.NOBODY) {
            throw sendable.exceeded("rank " + full + " was sent");
        }
    }

    void keep(Frame batch, int batchPhase) {
        int source = members.teamRank(batch.source());
        if (source < 0 || batch.payloadBytes() == 0 || batch.payloadBytes() % Long.BYTES != 0) {
            throw batch.malformed("is no batch of this mailbox");
        }
        inboxes.get(batchPhase).keep(source, batch);
    }

    boolean hasOverflowed(int roundPhase) {
        return inboxes.get(roundPhase).hasOverflowed();
    }

    void noteOverflow(int jobRank) {
        overflowedRank = jobRank;
    }

    /** Stops waiting for a rank that has answered or died. The all-reduce reports a death. */
    void settle(int jobRank) {
        owingReceipt.remove(jobRank);
    }

    /** Tells whether this was the first call. */
    public synchronized boolean close() {
        if (closed) {
            return false;
        }
        closed = true;
        forgetPackers();
        engine.run(() -> {
            frames.forget(key);
            owingReceipt.clear();
        });
        return true;
    }

    private final class Receipts implements Wait {
        @Override
        public boolean isOver() {
            return owingReceipt.isEmpty();
        }

        @Override
        public Need need() {
            return Need.TRANSFER;
        }

        @Override
        public int awaitedRank() {
            return owingReceipt.isEmpty() ? NOBODY : owingReceipt.first();
        }

        @Override
        public String describe() {
            return "rank " + awaitedRank() + " to take its records in Mailbox.exchange";
        }
    }
}
