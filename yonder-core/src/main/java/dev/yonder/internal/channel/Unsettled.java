package dev.yonder.internal.channel;

/**
 * What a holder of the engine lock has left half counted, and what it has checked ahead for a next call of the same kind. Any
 * other use of the lock settles it first. So nothing that was checked can change meanwhile, and nobody sees a count that is
 * behind.
 */
interface Unsettled {
    /** Brings the counts up to date, and forgets what was checked. Under the engine lock. */
    void settle();
}
