package dev.yonder.internal.runtime.wireup;

import dev.yonder.data.Codec;

/**
 * The shape of the job that one attempt at an admission forms, and one group's place in it.
 *
 * @param nonce random digits, which name the attempt and salt its secret
 * @param veterans the number of ranks that admit the others; they come first in the new job
 * @param firstRank the new rank of the group's first member
 * @param loopback whether the two sides met on the loopback interface
 */
public record MergeTerms(String nonce, int size, int veterans, int firstRank, boolean loopback) {
    public static final Codec<MergeTerms> CODEC = Codec.of(MergeTerms.class);
}
