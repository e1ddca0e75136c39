package dev.yonder.internal.memory;

/**
 * Keeps a large method out of its caller's compiled code.
 *
 * <p>The compiler inlines all that is hot, and then refuses to inline the result anywhere because it has grown large. So a
 * hot path would lose its inlining, and its objects their removal, as soon as its slow path was used too. Java has no public
 * way to forbid inlining, but C2 inlines recursion only once. So the large method takes a count of hops and first calls
 * itself until that is 0. Nothing but speed depends on it.
 */
public final class Detour {
    /** One more than C2's {@code MaxRecursiveInlineLevel}. */
    public static final int HOPS = 2;

    private Detour() {}
}
