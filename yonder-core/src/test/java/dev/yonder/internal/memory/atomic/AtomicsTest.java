package dev.yonder.internal.memory.atomic;

import static dev.yonder.data.DataType.BYTE;
import static dev.yonder.data.DataType.DOUBLE;
import static dev.yonder.data.DataType.DOUBLE_COMPLEX;
import static dev.yonder.data.DataType.LONG;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.memory.reduce.ModelReduction;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AtomicsTest {
    private static final int THREADS = 6;
    private static final int ROUNDS = 5001;

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment words = arena.allocate(Stripes.BYTES, 64);
    private final MemorySegment target = arena.allocate(2 * Stripes.STRIPE_BYTES, 64);

    private Atomics atomics(boolean striped, int rank) {
        Stripes stripes = new Stripes(words, rank, () -> _ -> {});
        return striped ? Atomics.striped(stripes) : Atomics.adaptive(stripes);
    }

    private static void onEveryThread(IntConsumer work) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            List<Future<?>> results = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                int rank = i;
                results.add(threads.submit(() -> work.accept(rank)));
            }
            for (Future<?> result : results) {
                result.get();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyOperatorMatchesPlainJavaAcrossAStripeBoundary(boolean striped) {
        Random random = new Random(1);
        for (DataType type : DataType.values()) {
            for (Op op : Arrays.stream(Op.values()).filter(type::supports).toList()) {
                byte[] before = ModelReduction.operands(random, type, 300);
                byte[] operands = ModelReduction.operands(random, type, 300);
                long offset = Stripes.STRIPE_BYTES - 5L * type.alignment();
                MemorySegment range = target.asSlice(offset, before.length).copyFrom(MemorySegment.ofArray(before));
                MemorySegment result = MemorySegment.ofArray(new int[before.length]);
                MemorySegment source = op == Op.NO_OP ? MemorySegment.NULL : MemorySegment.ofArray(operands);
                atomics(striped, 0).getAccumulate(target, offset, op, type, source, 0, result, 1, before.length);
                assertThat(result.asSlice(1, before.length).toArray(JAVA_BYTE)).isEqualTo(before);
                assertThat(range.toArray(JAVA_BYTE))
                        .as("%s on %s", op, type)
                        .isEqualTo(ModelReduction.reduce(op, type, before, operands));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void runsOfEveryLengthMatchPlainJavaAndLeaveTheirGaps(boolean striped) {
        Random random = new Random(2);
        for (DataType type : DataType.values()) {
            // The runs alternate between the two stripes.
            long half = Stripes.STRIPE_BYTES / type.bytes();
            long[] starts = {0, 3, half + 1, 9, half - 1, 100, half + 90};
            Layout layout = Layout.indexed(Layout.of(type), starts, new long[] {1, 2, 70, 1, 2, 9, 3});
            int bytes = (int) layout.bytes();
            for (Op op : Arrays.stream(Op.values()).filter(type::supports).toList()) {
                byte[] before = ModelReduction.operands(random, type, 88);
                byte[] operands = ModelReduction.operands(random, type, 88);
                MemorySegment expected = arena.allocate(target.byteSize()).fill((byte) 7);
                layout.unpack(
                        expected,
                        0,
                        0,
                        MemorySegment.ofArray(ModelReduction.reduce(op, type, before, operands)),
                        0,
                        bytes);
                layout.unpack(target.fill((byte) 7), 0, 0, MemorySegment.ofArray(before), 0, bytes);
                MemorySegment source = random.nextBoolean()
                        ? MemorySegment.ofArray(operands)
                        : arena.allocateFrom(JAVA_BYTE, operands);
                MemorySegment result =
                        random.nextBoolean() ? MemorySegment.ofArray(new byte[bytes]) : arena.allocate(bytes);
                int cut = random.nextInt(88) * type.bytes();
                new RunUpdates(atomics(striped, 0), target, op, type).apply(layout, 0, 0, cut, source, 0, result, 0);
                new RunUpdates(atomics(striped, 1), target, op, type)
                        .apply(layout, 0, cut, bytes - cut, source, cut, result, cut);
                assertThat(result.toArray(JAVA_BYTE)).isEqualTo(before);
                assertThat(target.mismatch(expected)).as("%s on %s", op, type).isEqualTo(-1);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void runsAndRangesGiveExactTotals(boolean striped) throws Exception {
        // The ranges cross from one stripe to the next, and the column has every other one of their elements.
        int count = 63;
        long origin = Stripes.STRIPE_BYTES - (long) count * Double.BYTES;
        Layout column = Layout.strided(DataType.DOUBLE, count, 1, 2);
        double[] ones = new double[2 * count];
        Arrays.fill(ones, 1);
        MemorySegment source = MemorySegment.ofArray(ones);
        onEveryThread(rank -> {
            Atomics atomics = atomics(striped, rank);
            for (int round = 0; round < ROUNDS; round++) {
                new RunUpdates(atomics, target, Op.SUM, DataType.DOUBLE)
                        .apply(column, origin, 0, column.bytes(), source, 0, null, 0);
                atomics.accumulate(target, origin, Op.SUM, DataType.DOUBLE, source, 0, source.byteSize());
            }
        });
        double[] totals = target.asSlice(origin, source.byteSize()).toArray(ValueLayout.JAVA_DOUBLE);
        for (int i = 0; i < totals.length; i++) {
            assertThat(totals[i]).isEqualTo((2.0 - i % 2) * THREADS * ROUNDS);
        }
    }

    @Test
    void runsThatMeetABusyStripeSayWhereToResumeAndHoldNoLock() {
        Stripes.Watch impatient = new Stripes.Watch() {
            @Override
            public void heldBy(int rank) {}

            @Override
            public boolean givesUp() {
                return true;
            }
        };
        Stripes other = new Stripes(words, 1, () -> impatient);
        other.lock(Stripes.STRIPE_BYTES);
        Layout pairs = Layout.strided(DataType.DOUBLE, 4, 2, 3);
        RunUpdates updates = new RunUpdates(
                Atomics.adaptive(new Stripes(words, 0, () -> impatient)), target, Op.SUM, DataType.DOUBLE);
        MemorySegment source = MemorySegment.ofArray(new double[] {0, 1, 2, 3, 4, 5, 6, 7, 8});
        long origin = Stripes.STRIPE_BYTES - 4 * Double.BYTES;
        assertThatThrownBy(() -> updates.apply(pairs, origin, 0, pairs.bytes(), source, Double.BYTES, null, 0))
                .isInstanceOfSatisfying(
                        StripeBusyException.class,
                        busy -> assertThat(busy.sourceOffset()).isEqualTo(4 * Double.BYTES));
        assertThat(target.asSlice(origin, 5 * Double.BYTES).toArray(ValueLayout.JAVA_DOUBLE))
                .containsExactly(1, 2, 0, 3, 0);
        assertThatCode(() -> other.lock(0)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void scalarsAreSignExtendedBits(boolean striped) {
        Atomics atomics = atomics(striped, 0);
        for (DataType type :
                Arrays.stream(DataType.values()).filter(Scalars::isScalar).toList()) {
            target.fill((byte) 0);
            long offset = type.bytes();
            assertThat(atomics.fetchAndOp(target, offset, Op.REPLACE, type, -2)).isZero();
            assertThat(atomics.compareAndExchange(target, offset, type, 0, 9)).isEqualTo(-2);
            assertThat(atomics.compareAndExchange(target, offset, type, -2L & (-1L >>> (64 - 8 * type.bytes())), 7))
                    .isEqualTo(-2);
            assertThat(atomics.fetchAndOp(target, offset, Op.NO_OP, type, 1)).isEqualTo(7);
            assertThat(Scalars.get(target, 0, type) | Scalars.get(target, 2 * offset, type))
                    .isZero();
        }
    }

    @Test
    void instructionsComputeWhatScalarsDo() {
        for (Op op : Arrays.stream(Op.values()).filter(LONG::supports).toList()) {
            long once = Scalars.combine(op, LONG, 12, 10);
            CpuAtomics.fetchAndOpLong(target, 0, Op.REPLACE, 12);
            CpuAtomics.fetchAndOpInt(target, 8, Op.REPLACE, 12);
            assertThat(CpuAtomics.fetchAndOpLong(target, 0, op, 10)).isEqualTo(12);
            assertThat(CpuAtomics.compareAndExchangeLong(target, 0, once, 12)).isEqualTo(once);
            assertThat(CpuAtomics.fetchAndOpInt(target, 8, op, 10)).isEqualTo(12);
            assertThat(CpuAtomics.compareAndExchangeInt(target, 8, (int) once, 12))
                    .isEqualTo(once);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void singleAndBulkCallsGiveExactTotals(boolean striped) throws Exception {
        double[] ones = new double[80];
        Arrays.fill(ones, 1);
        MemorySegment source = MemorySegment.ofArray(ones);
        long start = Stripes.STRIPE_BYTES - 312;
        onEveryThread(rank -> {
            Atomics atomics = atomics(striped, rank);
            for (int round = 0; round < ROUNDS; round++) {
                atomics.accumulate(target, start, Op.SUM, DOUBLE, source, 0, 640);
                for (long i = 0; i < 640; i += 8) {
                    atomics.fetchAndOp(target, start + i, Op.SUM, DOUBLE, Double.doubleToLongBits(1));
                }
            }
        });
        assertThat(target.asSlice(start, 640).toArray(ValueLayout.JAVA_DOUBLE)).containsOnly(2.0 * THREADS * ROUNDS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anElementThatStraddlesTwoStripesHasOneLock(boolean striped) throws Exception {
        MemorySegment source = MemorySegment.ofArray(new double[] {1, 1, 1, 1, 1, 1});
        long start = Stripes.STRIPE_BYTES - 24;
        onEveryThread(rank -> {
            Atomics atomics = atomics(striped, rank);
            for (int round = 0; round < ROUNDS; round++) {
                atomics.accumulate(target, start, Op.SUM, DOUBLE_COMPLEX, source, 0, 48);
                for (long i = 0; i < 48; i += 16) {
                    atomics.accumulate(target, start + i, Op.SUM, DOUBLE_COMPLEX, source, 0, 16);
                }
            }
        });
        assertThat(target.asSlice(start, 48).toArray(ValueLayout.JAVA_DOUBLE)).containsOnly(2.0 * THREADS * ROUNDS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mixedWidthsInOneWordAndAtRaggedEndsGiveExactTotals(boolean striped) throws Exception {
        MemorySegment ragged = target.asSlice(3, 6);
        List<DataType> types = List.of(BYTE, BYTE, BYTE, DataType.SHORT, BYTE);
        long[] offsets = {0, 1, 2, 3, 5};
        onEveryThread(rank -> {
            Atomics atomics = atomics(striped, rank);
            for (int i = 0; i < ROUNDS * offsets.length; i++) {
                DataType type = types.get(i % offsets.length);
                long offset = offsets[i % offsets.length];
                long seen = atomics.fetchAndOp(ragged, offset, Op.SUM, type, 1);
                for (long found; (found = atomics.compareAndExchange(ragged, offset, type, seen, seen + 1)) != seen; ) {
                    seen = found;
                }
            }
        });
        for (int i = 0; i < offsets.length; i++) {
            assertThat(Scalars.get(ragged, offsets[i], types.get(i)))
                    .isEqualTo(Scalars.narrow(types.get(i), 2L * THREADS * ROUNDS));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void badCallsChangeNothingAndHoldNoLock(boolean striped) {
        Atomics atomics = atomics(striped, 0);
        MemorySegment source = MemorySegment.ofArray(new long[] {1, 1});
        MemorySegment readOnly = MemorySegment.ofArray(new long[2]).asReadOnly();
        MemorySegment closed;
        try (Arena brief = Arena.ofConfined()) {
            closed = brief.allocate(16);
        }
        assertThatIllegalArgumentException().isThrownBy(() -> atomics.fetchAndOp(target, 4, Op.SUM, LONG, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> atomics.fetchAndOp(target, 0, Op.XOR, DOUBLE, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> atomics.fetchAndOp(target, 0, Op.SUM, DOUBLE_COMPLEX, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> atomics.accumulate(target, 0, Op.SUM, LONG, source, 0, 12));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> atomics.getAccumulate(target, 0, Op.SUM, LONG, source, 0, source, 0, 16));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> atomics.getAccumulate(target, 0, Op.SUM, LONG, source, 0, readOnly, 0, 16));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> atomics.accumulate(target, target.byteSize() - 8, Op.SUM, LONG, source, 0, 16));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> atomics.accumulate(target, 0, Op.SUM, LONG, source, 0, 24));
        assertThatThrownBy(() -> atomics.accumulate(target, 0, Op.SUM, LONG, closed, 0, 16))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> atomics.accumulate(target, 0, Op.SUM, BYTE, closed, 0, 16))
                .isInstanceOf(IllegalStateException.class);
        assertThat(target.toArray(ValueLayout.JAVA_LONG)).containsOnly(0);
        for (long line = 0; line < Stripes.LOCKS_BYTES; line += 64) {
            assertThat(words.get(ValueLayout.JAVA_INT, line)).isZero();
        }
    }

    /** Each round has fresh lines, so that first claims race with first ranges, and later ones with a spent credit. */
    @ParameterizedTest
    @EnumSource(names = {"SHORT", "INT", "LONG"})
    void instructionsAndRangesOfIntegersGiveExactTotals(DataType type) throws Exception {
        int count = 100;
        int rounds = 300;
        int repeats = 20;
        long bytes = (long) count * type.bytes();
        long start = Stripes.STRIPE_BYTES - 37L * type.bytes();
        MemorySegment ones = arena.allocate(bytes);
        for (long at = 0; at < bytes; at += type.bytes()) {
            Scalars.set(ones, at, type, 1);
        }
        MemorySegment allWords = arena.allocate(rounds * Stripes.BYTES, 64);
        CyclicBarrier together = new CyclicBarrier(THREADS);
        onEveryThread(rank -> {
            for (int round = 0; round < rounds; round++) {
                Atomics atomics =
                        Atomics.adaptive(new Stripes(allWords.asSlice(round * Stripes.BYTES), rank, () -> _ -> {}));
                assertThatCode(together::await).doesNotThrowAnyException();
                for (int i = 0; i < repeats; i++) {
                    if (rank % 2 == 0) {
                        atomics.accumulate(target, start, Op.SUM, type, ones, 0, bytes);
                    }
                    for (long at = 0; rank % 2 == 1 && at < bytes; at += type.bytes()) {
                        atomics.fetchAndOp(target, start + at, Op.SUM, type, 1);
                    }
                }
            }
        });
        for (long at = 0; at < bytes; at += type.bytes()) {
            assertThat(Scalars.get(target, start + at, type))
                    .isEqualTo(Scalars.narrow(type, (long) THREADS * rounds * repeats));
        }
    }

    @Test
    void aLineTakesInstructionsOnceSingleUpdatesOutweighRanges() {
        Atomics atomics = atomics(false, 0);
        MemorySegment range = MemorySegment.ofArray(new long[100]);
        atomics.fetchAndOp(target, 64, Op.SUM, LONG, 1);
        atomics.accumulate(target, 0, Op.SUM, LONG, range, 0, 800);
        atomics.fetchAndOp(target, 256, Op.SUM, LONG, 1);
        assertThat(LongStream.range(0, 800).filter(atomics::takesCpuAtomics))
                .containsExactlyElementsOf(LongStream.range(64, 128).boxed().toList());
        for (int i = 0; i < 1000; i++) {
            atomics.fetchAndOp(target, 256, Op.SUM, LONG, 1);
        }
        assertThat(atomics.takesCpuAtomics(256)).isTrue();
        assertThat(target.get(ValueLayout.JAVA_LONG, 256)).isEqualTo(1001);
    }

    @Test
    void singleIntegersNeedNoLockWhereNoRangeOfIntegersWasUpdated() {
        Atomics atomics = Atomics.adaptive(new Stripes(words, 1, () -> holder -> {
            throw new PeerFailedException(holder, "died");
        }));
        atomics.accumulate(target, 64, Op.SUM, DOUBLE, MemorySegment.ofArray(new double[100]), 0, 800);
        new Stripes(words, 7, () -> _ -> {}).lock(0);
        assertThat(atomics.fetchAndOp(target, 8, Op.SUM, LONG, 5)).isZero();
        assertThat(atomics.compareAndExchange(target, 8, LONG, 5, 6)).isEqualTo(5);
    }

    @Test
    void aDeadHoldersLockThrowsAndIsNotStolen() {
        new Stripes(words, 7, () -> _ -> {}).lock(0);
        Atomics waiter = Atomics.striped(new Stripes(words, 1, () -> holder -> {
            throw new PeerFailedException(holder, "died");
        }));
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> waiter.fetchAndOp(target, 8, Op.SUM, LONG, 1))
                    .isInstanceOfSatisfying(
                            PeerFailedException.class, e -> assertThat(e.rank()).isEqualTo(7));
        }
        assertThat(waiter.fetchAndOp(target, Stripes.STRIPE_BYTES, Op.SUM, LONG, 1))
                .isZero();
    }

    @Test
    void aWaitThatFailsAtItsEndLeavesTheLockFree() {
        Stripes holder = new Stripes(words, 7, () -> _ -> {});
        holder.lock(0);
        Stripes waiter = new Stripes(words, 1, () -> new Stripes.Watch() {
            @Override
            public void heldBy(int rank) {
                holder.unlock(0);
            }

            @Override
            public void close() {
                throw new OutOfMemoryError("on closing");
            }
        });
        assertThatThrownBy(() -> waiter.lock(0)).hasMessage("on closing");
        assertThat(words.toArray(ValueLayout.JAVA_INT)).containsOnly(0);
    }

    @Test
    void aHolderThatLetGoBeforeDyingFailsNobody() {
        Stripes holder = new Stripes(words, 7, () -> _ -> {});
        holder.lock(0);
        Atomics waiter = Atomics.striped(new Stripes(words, 1, () -> rank -> {
            holder.unlock(0);
            throw new PeerFailedException(rank, "died");
        }));
        assertThat(waiter.fetchAndOp(target, 0, Op.SUM, LONG, 1)).isZero();
    }
}
