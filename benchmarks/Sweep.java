import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Message;
import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Times each point-to-point call from 1 byte to 16 MiB between two ranks, and finds the steps up in size whose time grows
 * faster than the size. An argument is a call, {@code heap}, {@code native}, a further threshold in bytes, or {@code
 * --times}, which prints every time.
 */
final class Sweep {
    private static final int MOST_BYTES = 16 << 20;

    /** The sizes at which the default settings and the transports change how a message travels. */
    private static final List<Integer> THRESHOLDS =
            List.of(8 << 10, 16 << 10, 32 << 10, 64 << 10, 128 << 10, 256 << 10, 1 << 20);

    /** Some thresholds count the header, which is at most this long. */
    private static final int HEADER_BYTES = 512;

    private static final double MOST_EXCESS = 1.5;
    private static final int SAMPLES = 3;
    private static final int CONFIRMATIONS = 5;
    private static final long WARM_UP_NANOS = 10_000_000_000L;
    private static final long WARM_UP_BATCH_NANOS = 200_000;
    private static final long ALL_BATCHES_NANOS = 6_000_000_000L;
    private static final long LONGEST_BATCH_NANOS = 20_000_000;

    /** Who acts in a call, and where its data ends up. */
    private enum Kind {
        TAGGED,
        ACTIVE,
        FETCH,
        PUT,
        PUT_EXPOSED
    }

    private record Call(String name, Kind kind, Runnable operation) {}

    private record Memory(String name, MemorySegment source, MemorySegment destination) {}

    /** A call on one kind of memory, at every size. */
    private record Series(Call call, Memory memory) {
        @Override
        public String toString() {
            return String.format("%-17s %-6s", call.name, memory.name);
        }
    }

    private record Step(Series series, int fromBytes, int toBytes, double fromNanos, double toNanos) {
        /** The growth in time, divided by the growth in size. */
        double excess() {
            return toNanos / fromNanos * fromBytes / toBytes;
        }

        boolean isCliff() {
            return excess() > MOST_EXCESS;
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%s %9d %9d %11.0f %11.0f %7.2f",
                    series,
                    fromBytes,
                    toBytes,
                    fromNanos,
                    toNanos,
                    excess());
        }
    }

    private final Job job;
    private final int peer;
    private final MemorySegment pattern = pattern();
    private final Window allocated;
    private final Window exposed;
    private final ActiveMessage active;
    private MemorySegment source;
    private MemorySegment destination;
    private volatile int expectedBytes;
    private volatile boolean handlerComparesAll;
    private long handled;

    private Sweep(Job job) {
        this.job = job;
        peer = 1 - job.rank();
        // Gets read the first half of a window, and puts write the second.
        allocated = Window.allocate(job, 2L * MOST_BYTES);
        exposed = Window.expose(job, Arena.global().allocate(2L * MOST_BYTES, 4096));
        allocated.local().copyFrom(pattern);
        exposed.local().copyFrom(pattern);
        active = ActiveMessage.register(job, "sweep", this::handle);
    }

    static void main(String[] args) {
        Job.run(job -> {
            if (job.size() != 2) {
                job.abort(2, "run this with -n 2");
            }
            new Sweep(job).measure(List.of(args));
        });
    }

    /** No byte is zero, so each differs from a cleared destination. */
    private static MemorySegment pattern() {
        SplittableRandom random = new SplittableRandom(1);
        byte[] bytes = new byte[MOST_BYTES];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) random.nextInt(1, 256);
        }
        return MemorySegment.ofArray(bytes);
    }

    private List<Call> calls() {
        return List.of(
                new Call("send", Kind.TAGGED, () -> pingPong(false)),
                new Call("send-synchronous", Kind.TAGGED, () -> pingPong(true)),
                new Call(
                        "send-async",
                        Kind.TAGGED,
                        () -> Request.awaitAll(job.receiveAsync(peer, 0, destination), job.sendAsync(peer, 0, source))),
                new Call(
                        "send-and-receive",
                        Kind.TAGGED,
                        () -> job.sendAndReceive(peer, 0, source, peer, 0, destination)),
                new Call("active", Kind.ACTIVE, () -> active.send(peer, source)),
                new Call(
                        "active-async",
                        Kind.ACTIVE,
                        () -> active.sendAsync(peer, source).await()),
                new Call(
                        "call",
                        Kind.FETCH,
                        () -> destination = active.call(peer, source).await()),
                new Call("put", Kind.PUT, () -> put(allocated)),
                new Call("put-async", Kind.PUT, this::putAsync),
                new Call("put-exposed", Kind.PUT_EXPOSED, () -> put(exposed)),
                new Call("get", Kind.FETCH, () -> allocated.get(peer, 0, destination)),
                new Call(
                        "get-async",
                        Kind.FETCH,
                        () -> allocated.getAsync(peer, 0, destination).await()),
                new Call("get-exposed", Kind.FETCH, () -> exposed.get(peer, 0, destination)));
    }

    private void pingPong(boolean synchronous) {
        if (job.rank() == 1) {
            job.receive(peer, 0, destination);
        }
        MemorySegment data = job.rank() == 0 ? source : destination;
        if (synchronous) {
            job.sendSynchronous(peer, 0, data);
        } else {
            job.send(peer, 0, data);
        }
        if (job.rank() == 0) {
            job.receive(peer, 0, destination);
        }
    }

    private void put(Window window) {
        window.put(peer, MOST_BYTES, source);
        window.flush(peer);
    }

    private void putAsync() {
        allocated.putAsync(peer, MOST_BYTES, source).await();
        allocated.flush(peer);
    }

    private void handle(Message message) {
        MemorySegment payload = message.payload();
        int last = expectedBytes - 1;
        if (payload.byteSize() != last + 1
                || payload.get(JAVA_BYTE, last) != pattern.get(JAVA_BYTE, last)
                || (handlerComparesAll && payload.mismatch(pattern.asSlice(0, last + 1)) >= 0)) {
            throw new IllegalStateException("an active message of " + (last + 1) + " bytes has wrong data");
        }
        handled++;
        if (message.awaitsReply()) {
            message.reply(payload);
        }
    }

    private void measure(List<String> arguments) {
        List<Series> all = select(
                arguments.stream().filter(word -> !word.matches("\\d+|--times")).toList());
        int[] sizes = sizes(arguments.stream()
                .filter(word -> word.matches("\\d+"))
                .map(Integer::valueOf)
                .toList());
        long batchNanos = Math.min(LONGEST_BATCH_NANOS, ALL_BATCHES_NANOS / (SAMPLES * all.size() * sizes.length));
        warmUp(all, sizes);
        print(String.format(
                "%-17s %-6s %9s %9s %11s %11s %7s", "call", "memory", "bytes", "to bytes", "ns", "to ns", "excess"));
        List<Step> steps = new ArrayList<>();
        all.forEach(series -> steps.addAll(sweep(series, sizes, batchNanos)));
        steps.replaceAll(step -> step.isCliff() ? confirm(step, batchNanos) : step);
        steps.stream()
                .filter(step -> step.isCliff() || arguments.contains("--times"))
                .forEach(step -> print(step.toString()));
        Step worst =
                steps.stream().max(Comparator.comparingDouble(Step::excess)).orElseThrow();
        print(String.format(
                Locale.ROOT,
                "%d of %d steps exceed %.1f; the worst is %s on %s memory from %d to %d bytes: %.2f",
                steps.stream().filter(Step::isCliff).count(),
                steps.size(),
                MOST_EXCESS,
                worst.series.call.name,
                worst.series.memory.name,
                worst.fromBytes,
                worst.toBytes,
                worst.excess()));
    }

    private List<Series> select(List<String> names) {
        Map<String, Call> calls = new LinkedHashMap<>();
        calls().forEach(call -> calls.put(call.name, call));
        Map<String, Memory> memories = new LinkedHashMap<>();
        memories.put("heap", new Memory("heap", pattern, MemorySegment.ofArray(new byte[MOST_BYTES])));
        memories.put("native", new Memory("native", nativeBuffer().copyFrom(pattern), nativeBuffer()));
        for (String name : names) {
            if (!calls.containsKey(name) && !memories.containsKey(name)) {
                job.abort(2, "there is no call '" + name + "'; there are " + String.join(", ", calls.keySet()));
            }
        }
        return named(calls, names).stream()
                .flatMap(call -> named(memories, names).stream().map(memory -> new Series(call, memory)))
                .toList();
    }

    /** Gives the choices that are named, or all if none is. */
    private static <T> List<T> named(Map<String, T> choices, List<String> names) {
        List<T> named =
                names.stream().filter(choices::containsKey).map(choices::get).toList();
        return named.isEmpty() ? List.copyOf(choices.values()) : named;
    }

    private static MemorySegment nativeBuffer() {
        return Arena.global().allocate(MOST_BYTES, 4096);
    }

    private static int[] sizes(List<Integer> furtherThresholds) {
        TreeSet<Integer> sizes = new TreeSet<>();
        for (int bytes = 1; bytes <= MOST_BYTES; bytes *= 2) {
            sizes.add(bytes);
        }
        for (List<Integer> thresholds : List.of(THRESHOLDS, furtherThresholds)) {
            thresholds.forEach(bytes -> sizes.addAll(List.of(bytes - HEADER_BYTES, bytes, bytes + 1)));
        }
        return sizes.subSet(1, MOST_BYTES + 1).stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The calls take turns at each size, so that all are warm even if the time allows no whole pass. */
    private void warmUp(List<Series> all, int[] sizes) {
        long start = System.nanoTime();
        for (int i = 0; nanosSince(start) < WARM_UP_NANOS; i = (i + 1) % sizes.length) {
            for (Series series : all) {
                leastNanos(series, sizes[i], WARM_UP_BATCH_NANOS);
            }
        }
    }

    private List<Step> sweep(Series series, int[] sizes, long batchNanos) {
        double[] nanos = Arrays.stream(sizes)
                .mapToDouble(bytes -> leastNanos(series, bytes, batchNanos))
                .toArray();
        return IntStream.range(1, sizes.length)
                .mapToObj(i -> new Step(series, sizes[i - 1], sizes[i], nanos[i - 1], nanos[i]))
                .toList();
    }

    /** Times a step's two sizes in turns, so that a change in the machine's speed is not taken for a step. */
    private Step confirm(Step step, long batchNanos) {
        Step[] again = new Step[CONFIRMATIONS];
        Arrays.setAll(
                again,
                _ -> new Step(
                        step.series,
                        step.fromBytes,
                        step.toBytes,
                        leastNanos(step.series, step.fromBytes, batchNanos),
                        leastNanos(step.series, step.toBytes, batchNanos)));
        Arrays.sort(again, Comparator.comparingDouble(Step::excess));
        return again[CONFIRMATIONS / 2];
    }

    /**
     * Gives the time of an operation in the fastest of some batches. A batch counts only if it has enough operations, at the
     * best speed so far, to hide its fixed costs.
     */
    private double leastNanos(Series series, int bytes, long batchNanos) {
        // The first batch does not count, so in it the handler can take the time to compare every byte.
        handlerComparesAll = true;
        double least = nanosEach(series, bytes, 1);
        handlerComparesAll = false;
        double leastCounted = Double.MAX_VALUE;
        for (int counted = 0; counted < SAMPLES; ) {
            int operations = (int) Math.ceil(batchNanos / least);
            double each = nanosEach(series, bytes, operations);
            least = Math.min(least, each);
            if (2 * operations * least >= batchNanos) {
                leastCounted = Math.min(leastCounted, each);
                counted++;
            }
        }
        return leastCounted;
    }

    /** Times one batch and checks its data. Collective; both ranks get the same figure, and so take the same decisions. */
    private double nanosEach(Series series, int bytes, int operations) {
        Kind kind = series.call.kind;
        source = series.memory.source.asSlice(0, bytes);
        destination = switch (kind) {
            case PUT -> allocated.local().asSlice(MOST_BYTES, bytes);
            case PUT_EXPOSED -> exposed.local().asSlice(MOST_BYTES, bytes);
            default -> series.memory.destination.asSlice(0, bytes);
        };
        boolean acts = job.rank() == 0 || kind == Kind.TAGGED;
        boolean receives = kind == Kind.FETCH ? acts : kind == Kind.TAGGED || !acts;
        if (receives && kind != Kind.ACTIVE) {
            destination.fill((byte) 0);
        }
        handled = 0;
        expectedBytes = bytes;
        job.barrier();
        long start = System.nanoTime();
        repeat(series.call.operation, acts ? operations : 0);
        if (kind == Kind.ACTIVE) {
            job.quiesce();
        }
        long nanos = nanosSince(start);
        if (receives && (kind == Kind.ACTIVE ? handled != operations : destination.mismatch(source) >= 0)) {
            throw new IllegalStateException(series.call.name + " of " + bytes + " bytes lost or changed data");
        }
        return (double) nanos / operations;
    }

    private static void repeat(Runnable operation, int times) {
        for (int i = 0; i < times; i++) {
            operation.run();
        }
    }

    /** Gives rank 0's figure to both ranks. */
    private long nanosSince(long start) {
        return job.allReduceLong(Op.SUM, job.rank() == 0 ? System.nanoTime() - start : 0);
    }

    private void print(String line) {
        if (job.rank() == 0) {
            System.out.println(line);
        }
    }
}
