package dev.yonder.error;

/**
 * A tagged message was longer than the buffer of the receive that it matched. The setting {@code yonder.message.oversized}
 * says whether the message stays for another receive.
 */
public final class MessageTooLargeException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the sender, the tag and both sizes
     */
    public MessageTooLargeException(String message) {
        super(message);
    }
}
