package dev.yonder.internal.protocol.window;

import dev.yonder.internal.transport.SharedMemory;
import org.jspecify.annotations.Nullable;

/**
 * What a member tells the others when a window is made.
 *
 * @param host a hash of the name of the ranks that it shares memory with, or {@link #ALONE}
 * @param skew the low bits of an exposed address
 */
record Card(long terms, long bytes, long alignment, long skew, long host, long process) {
    static final long ALONE = 0;
    static final int WORDS = 6;

    /** The largest alignment of any element. */
    static final long SKEW_MASK = 15;

    private static final long HASH_FACTOR = 0x9E37_79B9_7F4A_7C15L;

    static Card of(Wish wish, @Nullable SharedMemory shared) {
        boolean exposes = wish.kind() == Wish.Kind.EXPOSE;
        return new Card(
                wish.terms(),
                exposes ? wish.memory().byteSize() : wish.bytes(),
                wish.alignment(),
                wish.memory().address() & SKEW_MASK,
                shared == null ? ALONE : hash(shared.host()),
                ProcessHandle.current().pid());
    }

    private static long hash(String host) {
        return host.chars().asLongStream().reduce(1, (hash, next) -> Long.rotateLeft((hash + next) * HASH_FACTOR, 29))
                | 1;
    }

    long[] words() {
        return new long[] {terms, bytes, alignment, skew, host, process};
    }

    static Card at(long[] words, int rank) {
        int at = rank * WORDS;
        return new Card(words[at], words[at + 1], words[at + 2], words[at + 3], words[at + 4], words[at + 5]);
    }
}
