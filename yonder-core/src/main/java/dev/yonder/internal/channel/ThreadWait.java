package dev.yonder.internal.channel;

/**
 * A snapshot of one thread's current wait, for status reports and deadlock detection.
 *
 * @param endless whether it sleeps with no time limit
 */
public record ThreadWait(Thread thread, Wait awaited, long sinceNanos, boolean endless) {}
