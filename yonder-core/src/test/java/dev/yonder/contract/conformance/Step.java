package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;

import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One access of a random program.
 *
 * @param cells a bit for each cell that it touches
 * @param handover how the accesses that it conflicts with are put ahead of it
 */
record Step(
        Call call,
        int origin,
        int target,
        Selection words,
        int cells,
        Op op,
        long salt,
        boolean async,
        Handover handover) {
    /** The cells of a part that steps pick from. Few, so that steps often conflict. */
    static final int CELLS = 24;

    enum Call {
        PUT,
        GET,
        ACCUMULATE,
        GET_ACCUMULATE,
        FETCH_AND_OP,
        COMPARE_AND_EXCHANGE
    }

    enum Handover {
        FLUSH,
        UNLOCK,
        SIGNAL,
        RELEASE,
        COMPLETE,
        FENCE
    }

    static Step random(Random random, int ranks, int cellWords) {
        Call call = any(random, List.of(Call.values()));
        boolean scalar = call == Call.FETCH_AND_OP || call == Call.COMPARE_AND_EXCHANGE;
        int blocks = scalar ? 1 : random.nextInt(1, 4);
        int length = scalar ? 1 : random.nextInt(1, 4) * cellWords;
        int stride = length + random.nextInt(2) * cellWords;
        int start = random.nextInt(CELLS / 2) * cellWords;
        Selection words = new Selection(
                Layout.strided(DataType.LONG, blocks, length, stride).shifted((long) start * Long.BYTES),
                IntStream.range(0, blocks * length)
                        .map(i -> start + i / length * stride + i % length)
                        .toArray());
        Op op = switch (call) {
            case PUT, COMPARE_AND_EXCHANGE -> Op.REPLACE;
            case GET -> Op.NO_OP;
            default -> any(random, Model.OPERATORS);
        };
        return new Step(
                call,
                random.nextInt(ranks),
                random.nextInt(ranks),
                words,
                Arrays.stream(words.indices())
                        .map(index -> 1 << (index / cellWords))
                        .reduce(0, (left, right) -> left | right),
                op,
                random.nextInt(),
                random.nextBoolean(),
                any(random, List.of(Handover.values())));
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    long[] operands() {
        return Scene.pattern(words.indices().length, salt);
    }

    boolean isAtomic() {
        return call != Call.PUT && call != Call.GET;
    }

    boolean fetches() {
        return call != Call.PUT && call != Call.ACCUMULATE;
    }

    /** Whether a compare-and-exchange is to expect the value that is there. */
    boolean matches() {
        return salt % 2 == 0;
    }

    boolean conflictsWith(Step other) {
        return target == other.target && (op != Op.NO_OP || other.op != Op.NO_OP) && (cells & other.cells) != 0;
    }

    /** Makes the call, and gives what will end it and tell the fetched values. */
    Supplier<long[]> issue(Scene scene, long expectedWord) {
        Window window = scene.window();
        if (call == Call.FETCH_AND_OP || call == Call.COMPARE_AND_EXCHANGE) {
            return issueScalar(window, scene.at(target, words.indices()[0]), matches() ? expectedWord : ~expectedWord);
        }
        long[] operands = operands();
        long[] fetched = new long[operands.length];
        if (async) {
            Request<?> request = start(window, scene.at(target, 0), ofArray(operands), ofArray(fetched));
            return () -> {
                request.await();
                return fetched;
            };
        }
        perform(window, scene.at(target, 0), ofArray(operands), ofArray(fetched));
        // A plain call has finished with both of its buffers.
        Arrays.fill(operands, -1);
        long[] atReturn = fetched.clone();
        return () -> atReturn;
    }

    private Supplier<long[]> issueScalar(Window window, long offset, long expected) {
        long operand = operands()[0];
        if (async) {
            Request<Long> request = call == Call.FETCH_AND_OP
                    ? window.fetchAndOpAsync(target, offset, op, DataType.LONG, operand)
                    : window.compareAndExchangeAsync(target, offset, DataType.LONG, expected, operand);
            return () -> new long[] {request.await()};
        }
        long found = call == Call.FETCH_AND_OP
                ? window.fetchAndOpLong(target, offset, op, operand)
                : window.compareAndExchangeLong(target, offset, expected, operand);
        return () -> new long[] {found};
    }

    private void perform(Window window, long base, MemorySegment source, MemorySegment result) {
        Layout layout = words.layout();
        Layout packed = Layout.contiguous(DataType.LONG, layout.elements());
        if (layout.isContiguous()) {
            long offset = base + layout.lowestByte();
            switch (call) {
                case PUT -> window.put(target, offset, source);
                case GET -> window.get(target, offset, result);
                case ACCUMULATE -> window.accumulate(target, offset, op, DataType.LONG, source);
                default -> window.getAccumulate(target, offset, op, DataType.LONG, source, result);
            }
        } else {
            switch (call) {
                case PUT -> window.put(target, base, layout, source, 0, packed);
                case GET -> window.get(target, base, layout, result, 0, packed);
                case ACCUMULATE -> window.accumulate(target, base, layout, op, source, 0, packed);
                default -> window.getAccumulate(target, base, layout, op, source, 0, packed, result, 0, packed);
            }
        }
    }

    private Request<?> start(Window window, long base, MemorySegment source, MemorySegment result) {
        Layout layout = words.layout();
        Layout packed = Layout.contiguous(DataType.LONG, layout.elements());
        return switch (call) {
            case PUT -> window.putAsync(target, base, layout, source, 0, packed);
            case GET -> window.getAsync(target, base, layout, result, 0, packed);
            case ACCUMULATE -> window.accumulateAsync(target, base, layout, op, source, 0, packed);
            default -> window.getAccumulateAsync(target, base, layout, op, source, 0, packed, result, 0, packed);
        };
    }

    @Override
    public String toString() {
        return "%s%s %s by %d on %d, %s, behind %s"
                .formatted(async ? "async " : "", call, op, origin, target, words.layout(), handover);
    }
}
