package dev.yonder;

import dev.yonder.internal.protocol.zerocopy.BufferDescriptor;
import dev.yonder.internal.protocol.zerocopy.Registration;
import dev.yonder.internal.runtime.TeamState;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Memory of this rank that whoever holds its {@linkplain #descriptor descriptor} can get from and put into, through a
 * {@link RemoteBuffer}, while this rank does something else. No method is collective or waits for another rank, and all are
 * thread-safe.
 *
 * {@snippet :
 * MemorySegment memory = Arena.ofAuto().allocate(1 << 20);
 * if (job.rank() == 0) {
 *     try (LocalBuffer weights = LocalBuffer.expose(job, memory)) {
 *         job.send(1, 0, weights.descriptor());
 *         weights.nextGet(1).await(); // the memory may be changed again
 *     }
 * } else if (job.rank() == 1) {
 *     RemoteBuffer.of(job, MemorySegment.ofArray(job.receiveBytes(0, 0))).get(memory);
 * }
 * }
 */
public final class LocalBuffer implements AutoCloseable {
    /** The size of every descriptor. */
    public static final int DESCRIPTOR_BYTES = BufferDescriptor.BYTES;

    private final TeamState team;
    private final Registration registration;

    private LocalBuffer(Team team, Registration registration, List<Option> options) {
        this.team = team.state();
        this.registration = registration;
        if (!options.contains(Option.LAZY)) {
            registration.name();
        }
    }

    /** Options for when a buffer is registered. By default it is registered from its creation until it is closed. */
    public enum Option {
        /** Registers it only when its descriptor or a completion is first asked for. */
        LAZY,
        /** Releases it when its first get or put begins, so that a second throws. */
        ONCE
    }

    /**
     * Exposes the caller's off-heap memory, which must not be a confined arena's. It is kept reachable while it is
     * registered. Read-only memory serves gets only.
     */
    public static LocalBuffer expose(Team team, MemorySegment memory, Option... options) {
        List<Option> chosen = List.of(options);
        return new LocalBuffer(
                team,
                team.state().rank().zeroCopy().registrations().wrap(memory, chosen.contains(Option.ONCE)),
                chosen);
    }

    /**
     * Allocates memory from this rank's pool, which the ranks of its host reach by a plain copy. It is aligned to 64 bytes, is
     * not zeroed, and is the caller's until {@link #close}.
     *
     * @throws dev.yonder.error.LimitExceededException if the pool would outgrow {@code yonder.buffer.pool}
     */
    public static LocalBuffer allocate(Team team, long bytes, Option... options) {
        List<Option> chosen = List.of(options);
        return new LocalBuffer(
                team,
                team.state().rank().zeroCopy().registrations().allocate(bytes, chosen.contains(Option.ONCE)),
                chosen);
    }

    /** {@return the buffer's memory, which any call of Yonder's accepts} */
    public MemorySegment memory() {
        return registration.memory();
    }

    /** {@return a new heap segment of {@link #DESCRIPTOR_BYTES}, to send in any message and give to {@link RemoteBuffer#of}} */
    public MemorySegment descriptor() {
        return registration.name().write();
    }

    /** {@return whether a holder of the descriptor could begin a transfer now} */
    public boolean isRegistered() {
        return registration.isRegistered();
    }

    /**
     * Returns a request that is over when a rank's get has finished reading the memory. The n-th call for a rank
     * corresponds to the n-th of that rank's gets to end, even if that get has already ended. The request fails if that
     * get fails or can no longer happen.
     *
     * @param rank in the team, or {@link Team#ANY_SOURCE}, which counts the gets of all ranks
     */
    public Request<@Nullable Void> nextGet(int rank) {
        return next(rank, false);
    }

    /** Like {@link #nextGet}, for puts: the request is over when the data has arrived. */
    public Request<@Nullable Void> nextPut(int rank) {
        return next(rank, true);
    }

    private Request<@Nullable Void> next(int rank, boolean put) {
        int jobRank =
                rank == Team.ANY_SOURCE ? Registration.ANY : team.members().jobRank(rank);
        return Request.of(team.rank().engine(), registration.next(jobRank, put));
    }

    /**
     * Releases the buffer. Transfers that are under way fail, and later ones throw at their origin. Exposed memory is not
     * written once this returns. Pool memory goes back to the pool, and must not be used any more. Can be repeated.
     */
    @Override
    public void close() {
        registration.close();
    }
}
