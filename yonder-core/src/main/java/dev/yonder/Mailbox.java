package dev.yonder;

import dev.yonder.data.Codec;
import dev.yonder.data.Encoder;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.mailbox.MailboxState;
import dev.yonder.internal.protocol.mailbox.Unpacker;
import dev.yonder.internal.runtime.TeamState;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Many small records, delivered round by round. Members send any number to each other, and a collective {@link #exchange}
 * then hands each exactly the records of that round. Every method is thread-safe.
 *
 * {@snippet :
 * try (Mailbox mailbox = Mailbox.open(job)) {
 *     mailbox.sendLong(0, 10);
 *     while (mailbox.exchangeLongs((source, hops) -> {
 *         if (hops > 0) {
 *             mailbox.sendLong((job.rank() + 1) % job.size(), hops - 1);
 *         }
 *     }) > 0) {}
 * }
 * }
 *
 * <p>Records are packed into large messages, which leave as they fill. A round is held on the Java heap until it is
 * delivered, so a send never waits, and {@code yonder.mailbox.round} limits a round. A send that would pass it throws
 * {@link dev.yonder.error.LimitExceededException} and sends nothing. If a member is sent more than that, every member's
 * exchange throws it, and the mailbox can only be closed.
 */
public final class Mailbox implements AutoCloseable {
    private final TeamState team;
    private final MailboxState mail;

    private Mailbox(TeamState team) {
        this.team = team;
        this.mail = team.rank().mailFrames().open(team.collectives());
        team.retain();
    }

    /** Makes a mailbox, which keeps working after its team is closed. Collective; waits. */
    public static Mailbox open(Team team) {
        return new Mailbox(team.state());
    }

    /** Sends a copy of a record of any size to a member, which may be this rank. Not collective; never waits. */
    public void send(int rank, MemorySegment record) {
        mail.send(rank, record);
    }

    /** Sends a copy of a value. Not collective; never waits. */
    public <T> void send(int rank, T value, Codec<T> codec) {
        mail.send(rank, new Encoder().writeChecked(value, codec).segment());
    }

    /** Sends a record of one long. Not collective; never waits. */
    public void sendLong(int rank, long record) {
        mail.send(rank, record);
    }

    /**
     * Ends the round, and hands its records to the consumer on the calling thread: sender by sender in rank order, and each
     * sender's as they were sent. What the consumer sends belongs to the next round. If it throws, this rank's remaining
     * records of the round are dropped, and the mailbox stays usable. Collective, in the order of the team's; waits.
     *
     * @return the number of records that the whole team sent in this round
     */
    public long exchange(RecordConsumer consumer) {
        Objects.requireNonNull(consumer, "consumer");
        MailboxState.Round round = mail.exchange();
        for (Unpacker records : round.senders()) {
            while (records.advance()) {
                Loan record = records.read();
                try {
                    consumer.accept(records.source(), record.memory());
                } finally {
                    record.recall();
                }
            }
        }
        return round.total();
    }

    /**
     * Like {@link #exchange(RecordConsumer)}, for a round in which this rank gets only values of one codec.
     *
     * @throws dev.yonder.error.CodecException at a record that the codec cannot read
     */
    public <T> long exchange(Codec<T> codec, ValueConsumer<? super T> consumer) {
        Objects.requireNonNull(codec, "codec");
        Objects.requireNonNull(consumer, "consumer");
        MailboxState.Round round = mail.exchange();
        for (Unpacker records : round.senders()) {
            while (records.advance()) {
                consumer.accept(records.source(), ValueOperations.decode(records.readBytes(), records.source(), codec));
            }
        }
        return round.total();
    }

    /**
     * Like {@link #exchange(RecordConsumer)}, for a round in which this rank gets only longs.
     *
     * @throws IllegalStateException at a record that does not have 8 bytes
     */
    public long exchangeLongs(LongRecordConsumer consumer) {
        Objects.requireNonNull(consumer, "consumer");
        MailboxState.Round round = mail.exchange();
        for (Unpacker records : round.senders()) {
            while (records.advance()) {
                consumer.accept(records.source(), records.readLong());
            }
        }
        return round.total();
    }

    /** Ends this rank's use of the mailbox, and drops what was not exchanged. Never waits. Can be repeated. */
    @Override
    public void close() {
        if (mail.close()) {
            team.release();
        }
    }

    /** Takes the records of a round. */
    @FunctionalInterface
    public interface RecordConsumer {
        /** Takes one record from a member. The memory is aligned to 8 bytes, and valid during the call only. */
        void accept(int source, MemorySegment record);
    }

    /**
     * Takes the values of a round.
     *
     * @param <T> their type
     */
    @FunctionalInterface
    public interface ValueConsumer<T> {
        /** Takes one value from a member, which it may keep. */
        void accept(int source, T value);
    }

    /** Takes the records of a round of longs. */
    @FunctionalInterface
    public interface LongRecordConsumer {
        /** Takes one record from a member. */
        void accept(int source, long record);
    }
}
