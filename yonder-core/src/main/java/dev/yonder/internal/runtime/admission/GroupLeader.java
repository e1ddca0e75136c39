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
 * The member that speaks for its {@link AdmissionGroup} in an admission. Each attempt has the same steps on both sides: the terms, some
 * exchanges, and the commit. A side that cannot go on hangs up, and the other starts over.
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
        // An engine tests its sleepers' conditions each time that its lock is released.
        this.alarm = () -> engine.run(() -> {});
        this.secret = secret;
        this.patienceNanos = patienceNanos;
    }

    /** Waits for the other side, and gives null once the time is over. */
    abstract @Nullable MergeTerms negotiate();

    /** Gives the entries of all ranks for those of this party, or null if the attempt is off. */
    abstract @Nullable Entries exchange(Entries own);

    /** Tells whether the members have agreed to take the new job, which the newcomers must know before they do. */
    boolean awaitCommit() {
        return true;
    }

    /** Follows this party's agreement to take the new job. */
    void commit() {}

    /** Ends the attempt. */
    abstract void hangUp();

    /** Why the time ran out. */
    abstract String describeDelay();

    /** The secret of the attempt's job. Only those who hold the address's own can compute it. */
    final byte[] secretOf(MergeTerms terms) {
        return new SecretChallenge(secret).derive(terms.nonce().getBytes(StandardCharsets.US_ASCII));
    }

    final long nanosLeft() {
        return patienceNanos == Waiting.FOREVER
                ? patienceNanos
                : Math.max(0, patienceNanos - (System.nanoTime() - startNanos));
    }

    /** Tells whether the condition came true in time. The wait also ends if the party breaks, whose next call then throws. */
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

    /** Gives the line's next message, or null if it ends, is garbled or stays silent. */
    final <T> @Nullable T receive(LeaderConnection line, Codec<T> codec, String description, long timeoutNanos) {
        line.onNews(alarm);
        byte[] message = await(line::hasNews, description, timeoutNanos) ? line.poll() : null;
        try {
            return message == null ? null : codec.decode(message);
        } catch (CodecException garbled) {
            return null;
        }
    }
}
