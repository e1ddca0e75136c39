package dev.yonder.internal.runtime.admission;

import dev.yonder.data.Codec;
import dev.yonder.error.CodecException;
import dev.yonder.internal.bootstrap.admission.LeaderConnection;
import dev.yonder.internal.bootstrap.pmi.SecretChallenge;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.runtime.wireup.MergeTerms;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The member that talks to the other side for its {@link AdmissionGroup}. Each attempt has the same steps on both
 * sides: the terms, some exchanges, and the commit. A side that cannot go on disconnects, and the other starts over.
 */
abstract class GroupLeader {
    /** What some ranks have published since the last exchange, by rank and key. */
    record Entries(Map<String, String> values) {
        static final Codec<Entries> CODEC = Codec.of(Entries.class);
    }

    final TeamState group;
    final Engine engine;
    final Runnable alarm;
    private final String secret;
    private final long startNanos = System.nanoTime();
    private final long patienceNanos;

    GroupLeader(TeamState group, String secret, long patienceNanos) {
        this.group = group;
        this.engine = group.rank().engine();
        // The engine rechecks its sleeping waits whenever its lock is released, so an empty action under the lock wakes
        // the leader.
        this.alarm = () -> engine.run(() -> {});
        this.secret = secret;
        this.patienceNanos = patienceNanos;
    }

    /** Waits for the other side, and gives null once the time is over. */
    abstract @Nullable MergeTerms negotiate();

    /** Trades this group's entries for those of all ranks. Returns null if the attempt has failed. */
    abstract @Nullable Entries exchange(Entries own);

    /**
     * Waits for the members' decision, and returns whether they have committed to the new job. The newcomers commit
     * only after that.
     */
    boolean awaitCommit() {
        return true;
    }

    /** Is called once this group has committed to the new job. */
    void commit() {}

    /** Ends the attempt. */
    abstract void hangUp();

    /** Why the time ran out. */
    abstract String describeDelay();

    /** Derives the new job's secret, which only a holder of the address's secret can compute. */
    final byte[] secretOf(MergeTerms terms) {
        return new SecretChallenge(secret).derive(terms.nonce().getBytes(StandardCharsets.US_ASCII));
    }

    final long nanosLeft() {
        return patienceNanos == Waiting.FOREVER
                ? patienceNanos
                : Math.max(0, patienceNanos - (System.nanoTime() - startNanos));
    }

    /**
     * Waits for a condition, and returns whether it came true in time. The wait also ends if the group's collectives
     * break; their next call then throws.
     */
    final boolean await(BooleanSupplier condition, String description, long timeoutNanos) {
        Collectives collectives = group.collectives();
        engine.waiting()
                .await(
                        new Wait() {
                            @Override
                            public boolean isOver() {
                                return condition.getAsBoolean() || collectives.isBroken();
                            }

                            @Override
                            public String describe() {
                                return description;
                            }

                            // No call of this job's ranks is needed, so the wait is no part of a deadlock.
                            @Override
                            public Need need() {
                                return Need.TRANSFER;
                            }
                        },
                        timeoutNanos);
        return condition.getAsBoolean() && !collectives.isBroken();
    }

    /**
     * Returns the connection's next message, or null if it ends, times out or sends something that cannot be decoded.
     */
    final <T> @Nullable T receive(LeaderConnection connection, Codec<T> codec, String description, long timeoutNanos) {
        connection.onNews(alarm);
        byte[] message = await(connection::hasNews, description, timeoutNanos) ? connection.poll() : null;
        try {
            return message == null ? null : codec.decode(message);
        } catch (CodecException garbled) {
            return null;
        }
    }
}
