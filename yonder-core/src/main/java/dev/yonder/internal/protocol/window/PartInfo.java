package dev.yonder.internal.protocol.window;

/**
 * What a member tells the others when a window is made.
 *
 * @param skew the low bits of an exposed address
 */
record PartInfo(long terms, long bytes, long alignment, long skew) {
    static final int WORDS = 4;

    /** The largest alignment of any element. */
    static final long SKEW_MASK = 15;

    static PartInfo of(WindowSpec spec) {
        boolean exposes = spec.kind() == WindowSpec.Kind.EXPOSE;
        return new PartInfo(
                spec.terms(),
                exposes ? spec.memory().byteSize() : spec.bytes(),
                spec.alignment(),
                spec.memory().address() & SKEW_MASK);
    }

    long[] words() {
        return new long[] {terms, bytes, alignment, skew};
    }

    static PartInfo at(long[] words, int rank) {
        int at = rank * WORDS;
        return new PartInfo(words[at], words[at + 1], words[at + 2], words[at + 3]);
    }
}
