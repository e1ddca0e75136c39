package dev.yonder.internal.protocol.window;

/**
 * What each member tells the others about its part when a window is created.
 *
 * @param skew the low bits of the address of exposed memory, from which an origin checks alignment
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
