package dev.yonder.internal.channel;

/**
 * One thread's wait, for as long as it lasts.
 *
 * @param endless whether it sleeps with no time limit
 */
public record ThreadWait(Thread thread, Wait awaited, long sinceNanos, boolean endless) {}
