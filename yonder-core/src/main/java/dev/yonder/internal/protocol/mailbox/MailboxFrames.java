package dev.yonder.internal.protocol.mailbox;

import dev.yonder.internal.channel.EagerSend;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Outgoing;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.team.CloseTracker;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/**
 * Sends and routes a rank's mailbox frames. Their first header word is the mailbox's key. The type of a BATCH, and of
 * the SEAL that follows a round's last batch, gives the round's phase. A RECEIPT answers a seal, and its second word says
 * whether the round has overflowed.
 */
public final class MailboxFrames {
    /**
     * The rounds that can be under way at once. While a rank ends one, a peer may wait in the exchange of the next, and that
     * peer's other threads send for the one after.
     */
    static final int PHASES = 3;

    private static final int RECEIPT = FrameTable.COLLECTIVE + 16;
    private static final int FIRST_BATCH = RECEIPT + 1;
    private static final int FIRST_SEAL = FIRST_BATCH + PHASES;

    private final Engine engine;
    private final LongMap<MailboxState> boxes = new LongMap<>();

    public MailboxFrames(Engine engine) {
        this.engine = engine;
        IntStream.range(0, PHASES).forEach(phase -> {
            engine.frames().registerMessage(FIRST_BATCH + phase, frame -> keep(frame, phase));
            engine.frames().register(FIRST_SEAL + phase, frame -> acknowledge(frame, phase));
        });
        engine.frames().register(RECEIPT, frame -> {
            MailboxState box = boxes.get(frame.word(0));
            if (box != null) {
                if (frame.word(1) != 0) {
                    box.noteOverflow(frame.source());
                }
                box.settle(frame.source());
            }
        });
        engine.roster().listen((rank, died) -> {
            if (died) {
                boxes.values().forEach(box -> box.settle(rank));
            }
        });
    }

    /**
     * Returns a batch's credit at once. A whole round is buffered until its exchange, and {@link Quota} bounds that
     * instead.
     */
    private void keep(Frame batch, int phase) {
        MailboxState box = boxes.get(batch.word(0));
        if (box != null) {
            box.keep(batch, phase);
        }
        batch.peer().release(Traffic.COLLECTIVE, batch.cost());
    }

    private void acknowledge(Frame seal, int phase) {
        MailboxState box = boxes.get(seal.word(0));
        seal.peer().release(Traffic.COLLECTIVE, seal.cost());
        seal.peer().post(RECEIPT, seal.word(0), box != null && box.hasOverflowed(phase) ? 1 : 0);
    }

    /** Collective. */
    public MailboxState open(Collectives team) {
        team.lock(Collective.MAILBOX_OPEN);
        long key = CloseTracker.key(team.members(), team.nextSerial());
        try {
            MailboxState box = new MailboxState(engine, this, team, key);
            engine.run(() -> boxes.put(key, box));
            team.barrier(Collective.MAILBOX_OPEN);
            return box;
        } catch (RuntimeException e) {
            engine.run(() -> forget(key));
            throw e;
        } finally {
            team.unlock();
        }
    }

    void forget(long key) {
        boxes.remove(key);
    }

    void sendBatch(int rank, long key, int phase, MemorySegment batch) {
        send(engine.peer(rank), FIRST_BATCH + phase, key, batch);
    }

    void sendSeal(int rank, long key, int phase) {
        send(engine.peer(rank), FIRST_SEAL + phase, key, MemorySegment.NULL);
        engine.peer(rank).push();
    }

    private static void send(Peer peer, int type, long key, MemorySegment payload) {
        Outgoing frame = to -> EagerSend.tryNow(to, Traffic.COLLECTIVE, type, key, payload);
        if (!frame.writeTo(peer)) {
            peer.enqueue(Traffic.COLLECTIVE, frame);
        }
    }
}
