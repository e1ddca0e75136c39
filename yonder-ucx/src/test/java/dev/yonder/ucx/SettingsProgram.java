package dev.yonder.ucx;

import dev.yonder.Job;
import java.lang.foreign.Arena;
import java.util.List;

/** A rank of {@link ProcessTest}. */
final class SettingsProgram {
    private SettingsProgram() {}

    public static void main(String[] arguments) {
        Job.run(_ -> showSettings());
    }

    /** What UCX finds in the environment. Java's own copy is that of the start. */
    private static void showSettings() {
        for (String name : List.of("UCX_IB_REG_METHODS", "UCX_TCP_MAX_POLL", "UCX_KEEPALIVE_INTERVAL")) {
            try (Arena arena = Arena.ofConfined()) {
                long value = Native.Function.inLibc("getenv")
                        .call(arena.allocateFrom(name).address());
                System.out.println(name + (value == 0 ? " is not set" : "=" + Native.MEMORY.getString(value)));
            }
        }
    }
}
