package dev.yonder.internal.launch;

import dev.yonder.internal.bootstrap.common.Aside;
import dev.yonder.internal.bootstrap.pmi.Invitation;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Tells Yonder's launcher that this process called {@code System.exit}, and where. Java gives the launcher 137 for
 * {@code System.exit(137)} and for SIGKILL alike.
 */
public final class ExitNotice {
    /** The launcher may be paused, and the exit must go on. */
    private static final long PATIENCE_SECONDS = 2;

    /** Made with the class, so that a process that joins many jobs has one hook. */
    private static final Thread HOOK = new Thread(ExitNotice::give, "yonder-exit");

    private ExitNotice() {}

    public static void arrange() {
        try {
            if (Invitation.find(System.getenv()).isPresent()) {
                Runtime.getRuntime().addShutdownHook(HOOK);
            }
        } catch (IllegalArgumentException | IllegalStateException arrangedOrTooLate) {
            // An earlier job of this process has added the hook, or this one runs in another hook.
        }
    }

    private static void give() {
        place().ifPresent(place -> Aside.start("yonder-exit-notice", () -> {
                    Invitation.find(System.getenv()).orElseThrow().reportExit(place);
                    return true;
                })
                // Without the notice the launcher still reports the status.
                .exceptionally(_ -> false)
                .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join());
    }

    /** Empty if a signal or the end of the last thread began the shutdown. */
    private static Optional<String> place() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            List<StackTraceElement> frames = Arrays.asList(stack);
            if (frames.stream().anyMatch(frame -> is(frame, "java.lang.Shutdown", "runHooks"))) {
                return frames.stream()
                        .dropWhile(frame -> !is(frame, "java.lang.Runtime", "exit"))
                        .filter(frame -> !is(frame, "java.lang.Runtime", "exit"))
                        .filter(frame -> !is(frame, "java.lang.System", "exit"))
                        .findFirst()
                        .map(caller -> "at " + caller);
            }
        }
        return Optional.of("in a virtual thread");
    }

    private static boolean is(StackTraceElement frame, String type, String method) {
        return frame.getClassName().equals(type) && frame.getMethodName().equals(method);
    }
}
