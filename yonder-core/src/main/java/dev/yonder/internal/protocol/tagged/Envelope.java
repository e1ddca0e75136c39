package dev.yonder.internal.protocol.tagged;

/**
 * Who sent a message, with which tag, and how long it is.
 *
 * @param rank in the team
 */
public record Envelope(int rank, int tag, long bytes) {}
