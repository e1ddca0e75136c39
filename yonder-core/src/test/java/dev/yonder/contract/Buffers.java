package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.LocalBuffer;
import dev.yonder.RemoteBuffer;
import dev.yonder.ZeroCopyProbe;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What the tests of zero-copy transfers share. */
final class Buffers {
    /** More than one slice, piece and chunk, and a multiple of none. */
    static final int LARGE = (2 << 20) + 4321;

    static final MemorySegment NOTHING = MemorySegment.NULL;

    private Buffers() {}

    static MemorySegment zeros(long bytes) {
        return Arena.ofAuto().allocate(bytes);
    }

    static MemorySegment filled(long seed, int bytes) {
        return zeros(bytes).copyFrom(Payloads.random(seed, bytes));
    }

    static void assertHolds(MemorySegment memory, long seed) {
        assertThat(memory.mismatch(Payloads.random(seed, (int) memory.byteSize())))
                .isEqualTo(-1);
    }

    static void assertUntouched(MemorySegment memory) {
        assertThat(memory.mismatch(zeros(memory.byteSize()))).isEqualTo(-1);
    }

    static MemorySegment descriptorFrom(Job job, int rank) {
        MemorySegment descriptor = Payloads.longs(new long[LocalBuffer.DESCRIPTOR_BYTES / Long.BYTES]);
        job.receive(rank, 0, descriptor);
        return descriptor;
    }

    static RemoteBuffer bufferOf(Job job, int rank) {
        return RemoteBuffer.of(job, descriptorFrom(job, rank));
    }

    /** Collective. */
    static void assertNothingIsLeft(Job job) {
        job.quiesce();
        assertThat(ZeroCopyProbe.records(job)).isZero();
    }
}
