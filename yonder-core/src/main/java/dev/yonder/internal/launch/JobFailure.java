package dev.yonder.internal.launch;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Why a job failed, and the launcher's exit status for it. */
record JobFailure(int status, String message) {
    /** As timeout(1) exits. */
    static final int TIMED_OUT = 124;

    static final int INTERRUPTED = 130;
    static final int OUTPUT_CLOSED = 141;
    static final int TERMINATED = 143;

    private static final int SIGNAL_BASE = 128;
    private static final List<String> LINUX_SIGNALS = List.of(
            ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN"
                            + " TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
                    .split(" "));

    JobFailure {
        // Only the low byte of a status reaches the shell, and a failure must not read as success.
        status = (status & 0xff) == 0 ? 1 : status;
    }

    /** Java, like the shell, reports a signal as 128 plus its number. */
    static boolean isSignal(int status) {
        return status > SIGNAL_BASE && status <= SIGNAL_BASE + LINUX_SIGNALS.size();
    }

    /** A time limit, as a message shows it. */
    static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }

    /**
     * Describes an exit in words that follow "rank 3". If the rank reported a call of {@code System.exit}, the status
     * is never read as a signal.
     */
    static String describeExit(int status, Optional<String> place) {
        if (place.isPresent() || !isSignal(status)) {
            return "exited with status " + status
                    + place.map(where -> " (System.exit " + where + ")").orElse("");
        }
        int signal = status - SIGNAL_BASE;
        return "was killed by signal " + signal + " (SIG" + LINUX_SIGNALS.get(signal - 1) + ")";
    }
}
