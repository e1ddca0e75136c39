package dev.yonder.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value could not be written, or bytes could not be read: they are damaged, or their writer has another type. */
public final class CodecException extends YonderException {
    private static final long serialVersionUID = 1;

    private final transient byte @Nullable [] undecoded;

    /**
     * Makes the exception.
     *
     * @param message what is wrong with the value or the bytes
     */
    public CodecException(String message) {
        this(message, null, null);
    }

    /**
     * Makes the exception with a cause.
     *
     * @param message what is wrong with the value or the bytes
     * @param cause the failure behind it, if any
     * @param undecoded the message that was received and could not be read, if any
     */
    public CodecException(String message, @Nullable Throwable cause, byte @Nullable [] undecoded) {
        super(message, cause);
        this.undecoded = undecoded;
    }

    /** {@return the message that a receive took and could not read, which the right codec can still decode} */
    public Optional<byte[]> undecoded() {
        return Optional.ofNullable(undecoded);
    }
}
