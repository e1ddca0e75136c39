package dev.yonder.contract;

import com.sun.management.ThreadMXBean;
import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.function.IntConsumer;

/** Prints what each call on a mapped part allocates, in a JVM that has also made those calls over TCP. */
final class WindowGarbage {
    static final int CALLS = 9;

    private static final int OVER_TCP = 1;
    private static final int HOST_MATE = 2;

    private WindowGarbage() {}

    public static void main(String[] arguments) {
        Medium.MIXED.run(3, job -> {
            try (Window window = Window.allocate(job, 4096)) {
                if (job.rank() == 0) {
                    measure(calls(window));
                }
                job.barrier();
            }
        });
    }

    private static Map<String, IntConsumer> calls(Window window) {
        MemorySegment word = Arena.ofAuto().allocate(8, 8);
        MemorySegment block = MemorySegment.ofArray(new double[16]);
        long[] array = new long[4];
        Signal signal = Signal.add(2048, 1);
        Layout packed = Layout.contiguous(DataType.DOUBLE, 16);
        Layout strided = Layout.strided(DataType.DOUBLE, 16, 1, 2);
        return Map.of(
                "put",
                        rank -> {
                            window.put(rank, 0, word);
                            window.put(rank, 8, array);
                            window.putLong(rank, 64, 1);
                            window.flush(rank);
                        },
                "get",
                        rank -> {
                            window.get(rank, 0, word);
                            window.get(rank, 0, block);
                            window.get(rank, 0, array);
                        },
                "strided put", rank -> window.put(rank, 0, strided, block, 0, packed),
                "put with a signal", rank -> window.put(rank, 0, block, signal),
                "accumulate", rank -> window.accumulate(rank, 0, Op.SUM, DataType.DOUBLE, block),
                "xor", rank -> window.accumulateLong(rank, 1024, Op.XOR, 5),
                "fetch-add", rank -> window.fetchAndOpLong(rank, 1024, Op.SUM, 1),
                "compare-swap", rank -> window.compareAndExchangeInt(rank, 1024, 0, 1),
                "lock",
                        rank -> {
                            try (Epoch _ = window.lock(rank)) {
                                window.put(rank, 0, word);
                            }
                        });
    }

    private static void measure(Map<String, IntConsumer> calls) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int round = 0; round < 30_000; round++) {
            int rank = round % 100 == 0 ? OVER_TCP : HOST_MATE;
            calls.values().forEach(call -> call.accept(rank));
        }
        calls.forEach((name, call) -> {
            int count = 10_000;
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < count; i++) {
                call.accept(HOST_MATE);
            }
            System.out.println(name + ": " + (threads.getCurrentThreadAllocatedBytes() - before) / count + " bytes");
        });
    }
}
