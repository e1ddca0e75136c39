package dev.yonder.internal.settings;

import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The values in force for one job: options first, then system properties, then the environment, then defaults. */
public final class Settings {
    /** The room that a frame may take beside its payload. */
    public static final int FRAME_OVERHEAD_BYTES = 512;

    private static final int AUTO_EAGER_BYTES = 16 << 10;
    private static final int AUTO_MEDIUM_BYTES = 256 << 10;

    private final String[] texts = new String[Setting.values().length];
    private final long[] numbers = new long[texts.length];
    private final @Nullable SSLContext sslContext;

    public Settings(Map<Setting, String> options) {
        this(options, null);
    }

    /** Reads every setting, and checks each one and the limits against each other. */
    @SuppressWarnings("EnumOrdinal")
    public Settings(Map<Setting, String> options, @Nullable SSLContext sslContext) {
        this.sslContext = sslContext;
        for (Setting setting : Setting.values()) {
            String outside = System.getProperty(
                    setting.key(), System.getenv().getOrDefault(setting.variable(), setting.defaultText()));
            String text = options.getOrDefault(setting, outside).strip();
            texts[setting.ordinal()] = text;
            numbers[setting.ordinal()] = setting.parse(text);
        }
        long largestFrame = (long) eagerBytes() + FRAME_OVERHEAD_BYTES;
        String reason = "the largest eager message (" + describe(Setting.EAGER_BYTES) + ")";
        requireAtLeast(Setting.PACK_BYTES, largestFrame, reason);
        requireAtLeast(Setting.FLOW_PEER_BYTES, 2 * largestFrame, "twice " + reason);
        requireAtLeast(Setting.FLOW_POOL_BYTES, 2 * largestFrame, "twice " + reason);
        requireAtLeast(Setting.BACKLOG_BYTES, 2 * largestFrame, "twice " + reason);
        if (Long.bitCount(number(Setting.SHM_RING_BYTES)) != 1) {
            throw new IllegalArgumentException(describe(Setting.SHM_RING_BYTES) + " is not a power of two");
        }
        if (is(Setting.TLS, "true") && !List.of("auto", "shm", "tcp", "sim").contains(text(Setting.TRANSPORT))) {
            throw new IllegalArgumentException(
                    describe(Setting.TRANSPORT) + " is not encrypted, which " + describe(Setting.TLS) + " rules out");
        }
        if (is(Setting.TLS, "false") && (sslContext != null || is(Setting.TLS_CERTIFICATES, "jvm"))) {
            throw new IllegalArgumentException(describe(Setting.TLS) + " would leave the certificates of "
                    + (sslContext != null ? "the job's SSLContext" : describe(Setting.TLS_CERTIFICATES))
                    + " unchecked");
        }
    }

    /** The context that the program gave for TLS, if any. */
    public @Nullable SSLContext sslContext() {
        return sslContext;
    }

    @SuppressWarnings("EnumOrdinal")
    public String text(Setting setting) {
        return texts[setting.ordinal()];
    }

    /** The value in bytes, in nanoseconds or as a count. */
    @SuppressWarnings("EnumOrdinal")
    public long number(Setting setting) {
        return numbers[setting.ordinal()];
    }

    /** The value of a setting whose range fits an int. */
    public int integer(Setting setting) {
        return Math.toIntExact(number(setting));
    }

    /** The largest payload that never waits for its receive. */
    public int eagerBytes() {
        return is(Setting.EAGER_BYTES, "auto") ? AUTO_EAGER_BYTES : integer(Setting.EAGER_BYTES);
    }

    /** The largest payload that may be sent unasked if there is room to spare. Above {@link #eagerBytes} it is <em>medium</em>. */
    public int mediumBytes() {
        return is(Setting.EAGER_BYTES, "auto") ? AUTO_MEDIUM_BYTES : integer(Setting.EAGER_BYTES);
    }

    public boolean is(Setting setting, String choice) {
        return text(setting).equals(choice);
    }

    /** The key and its value, for messages. */
    public String describe(Setting setting) {
        return setting.describe(text(setting));
    }

    private void requireAtLeast(Setting setting, long bytes, String reason) {
        if (number(setting) < bytes) {
            throw new IllegalArgumentException(
                    describe(setting) + " must hold " + reason + ": at least " + bytes + " bytes");
        }
    }
}
