package dev.yonder.contract;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.util.Arrays;

/** The kinds of window, made so that one test body serves all. */
enum WindowKind {
    ALLOCATED,
    EXPOSED,
    DYNAMIC;

    /** A rank's share of a test. Each member's memory starts at its offset in {@code bases}. */
    interface Body {
        void run(Job job, Window window, long[] bases) throws Exception;
    }

    static void onEach(Medium medium, int ranks, long bytes, Body body) {
        onEach(medium, ranks, bytes, WindowOptions.defaults(), body);
    }

    static void onEach(Medium medium, int ranks, long bytes, WindowOptions options, Body body) {
        medium.run(ranks, job -> {
            for (WindowKind kind : values()) {
                kind.run(job, bytes, options, body);
            }
        });
    }

    private void run(Job job, long bytes, WindowOptions options, Body body) throws Exception {
        try (Arena arena = Arena.ofShared();
                Window window = switch (this) {
                    case ALLOCATED -> Window.allocate(job, bytes, options);
                    case EXPOSED -> Window.expose(job, arena.allocate(bytes, 16), options);
                    case DYNAMIC -> Window.dynamic(job, options);
                }) {
            long base = this == DYNAMIC ? window.attach(arena.allocate(bytes, 16)) : 0;
            long[] bases = new long[job.size()];
            Arrays.setAll(bases, rank -> job.allReduceLong(Op.SUM, rank == job.rank() ? base : 0));
            body.run(job, window, bases);
            window.fence();
        }
    }
}
