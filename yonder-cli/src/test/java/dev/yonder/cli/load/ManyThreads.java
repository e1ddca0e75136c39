package dev.yonder.cli.load;

import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The virtual threads of two ranks, all alive at once, use one window: its atomics, its lock and a word each. */
final class ManyThreads {
    private static final long TICKETS = 0;
    private static final long LOCKED_COUNT = 8;
    private static final long SLOTS = 16;

    private ManyThreads() {}

    static void main(String[] arguments) {
        int threads = Integer.parseInt(arguments[0]);
        Job.run(job -> {
            try (Window window = Window.allocate(job, SLOTS + 2L * threads * Long.BYTES)) {
                CountDownLatch started = new CountDownLatch(threads);
                Callable<Boolean> task = () -> {
                    started.countDown();
                    started.await();
                    return use(window);
                };
                long right = 0;
                try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                    for (Future<Boolean> result : executor.invokeAll(Collections.nCopies(threads, task))) {
                        right += result.get() ? 1 : 0;
                    }
                }
                window.fence();
                IO.println("right " + right + ", tickets " + window.getLong(0, TICKETS) + ", counted "
                        + window.getLong(1, LOCKED_COUNT));
            }
        });
    }

    /** A ticket that was drawn twice would find its slot taken. */
    private static boolean use(Window window) {
        int other = 1 - window.rank();
        long ticket = window.fetchAndOpLong(0, TICKETS, Op.SUM, 1);
        long slot = SLOTS + ticket * Long.BYTES;
        boolean first = window.compareAndExchangeLong(1, slot, 0, -1) == 0;
        window.putLong(other, slot, ticket + 1);
        window.flush(other);
        try (Epoch _ = window.lock(1)) {
            window.putLong(1, LOCKED_COUNT, window.getLong(1, LOCKED_COUNT) + 1);
        }
        return first && window.getLong(other, slot) == ticket + 1;
    }
}
