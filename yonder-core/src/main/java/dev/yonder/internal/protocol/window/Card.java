package dev.yonder.internal.protocol.window;

/**
 * What a member tells the others when a window is made.
 *
 * @param skew the low bits of an exposed address
 */
record Card(long terms, long bytes, long alignment, long skew) {
    static final int WORDS = 4;

    /** The largest alignment of any element. */
    static final long SKEW_MASK = 15;

    static Card of(Wish wish) {
        boolean exposes = wish.kind() == Wish.Kind.EXPOSE;
        return new Card(
                wish.terms(),
                exposes ? wish.memory().byteSize() : wish.bytes(),
                wish.alignment(),
                wish.memory().address() & SKEW_MASK);
    }

    long[] words() {
        return new long[] {terms, bytes, alignment, skew};
    }

    static Card at(long[] words, int rank) {
        int at = rank * WORDS;
        return new Card(words[at], words[at + 1], words[at + 2], words[at + 3]);
    }
}
