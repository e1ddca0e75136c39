package dev.yonder.internal.protocol.mailbox;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;

/** The bytes that a rank may send, or get, in one round. Not thread-safe. */
final class Quota {
    /** A rank holds what it sends as well as what it gets, and the program needs room too. */
    private static final int HEAP_SHARE = 3;

    private final Settings settings;
    private final long mostBytes;
    private long bytes;

    Quota(Settings settings) {
        long chosen = settings.number(Setting.MAILBOX_BYTES);
        this.settings = settings;
        this.mostBytes = chosen > 0 ? chosen : Runtime.getRuntime().maxMemory() / HEAP_SHARE;
    }

    /** Counts bytes if they fit, and tells whether they did. */
    boolean take(long more) {
        if (more > mostBytes - bytes) {
            return false;
        }
        bytes += more;
        return true;
    }

    void renew() {
        bytes = 0;
    }

    /** Makes the exception. The text is followed by "more than N bytes", as in "rank 2 was sent". */
    LimitExceededException exceeded(String deed) {
        return new LimitExceededException(deed + " more than " + mostBytes + " bytes in one round of a mailbox ("
                + settings.describe(Setting.MAILBOX_BYTES) + "); call exchange more often");
    }
}
