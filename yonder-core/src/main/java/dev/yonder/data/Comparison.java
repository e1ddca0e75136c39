package dev.yonder.data;

/** The condition that ends a wait for a word. The word and the value are compared as signed numbers. */
public enum Comparison {
    /** The word is the value. */
    EQUAL,
    /** The word is not the value. */
    NOT_EQUAL,
    /** The word is below the value. */
    LESS,
    /** The word is the value or below it. */
    AT_MOST,
    /** The word is above the value. */
    GREATER,
    /** The word is the value or above it. */
    AT_LEAST;

    /**
     * {@return whether a word compares in this way with a value}
     *
     * @param word the left side
     * @param value the right side
     */
    public boolean holds(long word, long value) {
        if (word == value) {
            return this == EQUAL || this == AT_MOST || this == AT_LEAST;
        }
        return this == NOT_EQUAL
                || (word < value ? this == LESS || this == AT_MOST : this == GREATER || this == AT_LEAST);
    }
}
