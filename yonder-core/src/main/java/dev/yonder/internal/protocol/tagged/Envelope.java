package dev.yonder.internal.protocol.tagged;

/**
 * Who sent a message, with which tag, and how long it is.
 *
 * @param rank in the team
 */
public record Envelope(int rank, int tag, long bytes) {
    /**
     * Turns an envelope's parts into what a receive returns, so that no envelope has to be made. It may run under the
     * engine lock.
     *
     * @param <R> what the receive returns
     */
    public interface Reader<R> {
        R read(int rank, int tag, long bytes);
    }
}
