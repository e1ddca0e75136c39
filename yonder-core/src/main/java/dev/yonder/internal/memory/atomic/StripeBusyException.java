package dev.yonder.internal.memory.atomic;

/** Thrown to a thread that must not wait for a stripe's lock. The elements before that stripe have been updated. */
public final class StripeBusyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Stripes stripes;
    private final long offset;
    private long sourceOffset;

    StripeBusyException(Stripes stripes, long offset) {
        super("a stripe is held for long", null, false, false);
        this.stripes = stripes;
        this.offset = offset;
    }

    /** Waits until the stripe has been free. It throws as an update would, for a holder that has died. */
    public void awaitStripe() {
        stripes.lock(offset);
        stripes.unlock(offset);
    }

    /** The source offset at which the update of a range has to resume. */
    public long sourceOffset() {
        return sourceOffset;
    }

    /** Notes the offsets in the target and the source at which the update of a range began. */
    StripeBusyException inRange(long targetStart, long sourceStart) {
        sourceOffset = sourceStart + offset - targetStart;
        return this;
    }
}
