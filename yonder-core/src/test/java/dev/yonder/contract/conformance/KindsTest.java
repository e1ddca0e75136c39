package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What is special to allocated, shared and dynamic windows. */
class KindsTest {
    private static final int RANKS = 4;

    @OnEveryMedium
    void eachKindReportsItsSizes(Medium medium) {
        medium.run(RANKS, job -> {
            long bytes = 24L * job.rank();
            MemorySegment memory = Arena.ofAuto().allocate(bytes, 8);
            try (Window allocated =
                            Window.allocate(job, bytes, WindowOptions.defaults().withAlignment(1024));
                    Window exposed = Window.expose(job, memory);
                    Window dynamic = Window.dynamic(job)) {
                for (Window window : List.of(allocated, exposed, dynamic)) {
                    assertThat(new int[] {window.rank(), window.size()}).containsExactly(job.rank(), RANKS);
                }
                for (int rank = 0; rank < RANKS; rank++) {
                    assertThat(new long[] {allocated.bytes(rank), exposed.bytes(rank), dynamic.bytes(rank)})
                            .containsExactly(24L * rank, 24L * rank, 0);
                }
                assertThat(allocated.local().byteSize()).isEqualTo(bytes);
                assertThat(allocated.local().address() % 1024).isZero();
                assertThat(exposed.local()).isEqualTo(memory);
                assertThatThrownBy(dynamic::local).hasMessageContaining("dynamic");
            }
        });
    }

    @OnEveryMedium
    void ranksOnOneHostLoadAndStoreEachOthersParts(Medium medium) {
        medium.run(RANKS, job -> {
            try (Window window = Window.allocate(job, Long.BYTES * (RANKS + (long) job.rank()))) {
                int[] localRanks = localRanks(window);
                assertThat(localRanks).hasSize(localRanksOn(medium)).contains(job.rank());
                for (int local : localRanks) {
                    MemorySegment part = window.mapped(local).orElseThrow();
                    assertThat(part.byteSize()).isEqualTo(window.bytes(local));
                    part.setAtIndex(JAVA_LONG, job.rank(), 1);
                }
                window.fence();
                assertThat(IntStream.range(0, RANKS)
                                .filter(rank -> window.local().getAtIndex(JAVA_LONG, rank) == 1)
                                .toArray())
                        .isEqualTo(localRanks);
            }
        });
    }

    @OnEveryMedium
    void contiguousPartsFollowEachOtherWithEmptyOnesLeftOut(Medium medium) {
        medium.run(RANKS, job -> {
            try (Window window = Window.allocate(
                    job, 3L * job.rank(), WindowOptions.defaults().withContiguousParts())) {
                window.local().fill((byte) job.rank());
                window.fence();
                MemorySegment all = window.contiguous();
                long offset = 0;
                for (int local : localRanks(window)) {
                    assertThat(window.mapped(local).orElseThrow().address()).isEqualTo(all.address() + offset);
                    for (int i = 0; i < 3 * local; i++) {
                        assertThat(all.get(JAVA_BYTE, offset++)).isEqualTo((byte) local);
                    }
                }
                assertThat(all.byteSize()).isEqualTo(offset);
            }
        });
    }

    private static int[] localRanks(Window window) {
        return IntStream.range(0, window.size())
                .filter(rank -> window.mapped(rank).isPresent())
                .toArray();
    }

    private static int localRanksOn(Medium medium) {
        return switch (medium) {
            case SHM -> RANKS;
            case MIXED -> RANKS / 2;
            default -> 1;
        };
    }

    @OnEveryMedium
    void someOrAllRanksAllocateNothing(Medium medium) {
        medium.run(RANKS, job -> {
            try (Window none = Window.allocate(job, 0);
                    Window one = Window.allocate(job, job.rank() == 2 ? Long.BYTES : 0)) {
                none.fence();
                assertThat(none.local().byteSize()).isZero();
                one.accumulateLong(2, 0, Op.SUM, 1);
                one.fence();
                assertThat(one.getLong(2, 0)).isEqualTo(RANKS);
            }
        });
    }

    @OnEveryMedium
    void eachOperationReachesEachAttachedRegion(Medium medium) {
        medium.run(Scene.RANKS, job -> {
            try (Window window = Window.dynamic(job)) {
                List<Scene> regions = new ArrayList<>();
                for (int i = 0; i < 3; i++) {
                    MemorySegment memory = Arena.ofAuto().allocate(JAVA_LONG, 4);
                    regions.add(new Scene(job, window, memory, Scene.gather(job, window.attach(memory))));
                }
                long value = 0;
                for (Scene region : regions) {
                    value++;
                    region.put(region.next(), 0, value);
                    region.accumulate(region.next(), 1, Op.SUM, value);
                    region.getAccumulate(region.next(), 2, Op.SUM, value);
                    region.compareAndExchange(region.next(), 3, 0, value);
                    window.flush(region.next());
                    assertThat(region.get(region.next(), 0, 4)).containsOnly(value);
                }
                window.fence();
                assertThat(regions.stream().map(region -> region.load(3))).containsExactly(1L, 2L, 3L);
            }
        });
    }

    @OnEveryMedium
    void oneLayoutSpansTwoAttachedRegions(Medium medium) {
        int half = 3000;
        medium.run(Scene.RANKS, job -> {
            try (Window window = Window.dynamic(job)) {
                MemorySegment memory = Arena.ofAuto().allocate(JAVA_LONG, 2L * half + 1);
                Scene scene = new Scene(job, window, memory, Scene.gather(job, memory.address()));
                long[] values = Scene.pattern(2 * half, 1);
                window.attach(memory.asSlice(0, 8L * half));
                window.attach(memory.asSlice(8L * half + 8));
                for (int target : new int[] {scene.rank(), scene.next()}) {
                    window.fence();
                    spanRegions(window, target, scene.at(target, 0), values);
                }
                window.fence();
                long[] thrice = LongStream.of(values).map(value -> 3 * value).toArray();
                assertThat(scene.load(half + 1, half)).isEqualTo(Arrays.copyOf(thrice, half));
                assertThat(scene.load(0, half)).isEqualTo(Arrays.copyOfRange(thrice, half, 2 * half));
                assertThat(scene.load(half)).isZero();
            }
        });
    }

    /** Leaves three times the values in two regions that are one word apart, the upper one first. */
    private static void spanRegions(Window window, int target, long base, long[] values) {
        Layout block = Layout.contiguous(DataType.LONG, values.length / 2);
        Layout both = Layout.struct(new long[] {block.bytes() + 8, 0}, block, block);
        Layout plain = block.repeat(2);
        MemorySegment source = ofArray(values);
        long[] got = new long[values.length];
        window.put(target, base, both, source, 0, plain);
        window.flush(target);
        window.get(target, base, both, ofArray(got), 0, plain);
        assertThat(got).isEqualTo(values);
        window.accumulate(target, base, both, Op.SUM, source, 0, plain);
        window.getAccumulate(target, base, both, Op.SUM, source, 0, plain, ofArray(got), 0, plain);
        assertThat(got).isEqualTo(LongStream.of(values).map(value -> 2 * value).toArray());

        // Only the last word is not attached, and yet none may be written.
        Layout intoGap = Layout.struct(new long[] {block.bytes() + 8, 8}, block, block);
        assertThatThrownBy(() -> {
                    window.put(target, base, intoGap, source, 0, plain);
                    window.flush(target);
                })
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("attached");
    }

    @OnEveryMedium
    void ranksAppendToAListInADynamicWindow(Medium medium) {
        int nodes = 8;
        medium.run(Scene.RANKS, job -> {
            try (Window window = Window.dynamic(job)) {
                long head = Scene.gather(job, newNode(window))[0];
                try (Epoch _ = window.lockAll()) {
                    long tail = head;
                    for (int i = 0; i < nodes; i++) {
                        tail = append(window, tail, newNode(window));
                    }
                }
                job.barrier();
                int[] counts = new int[Scene.RANKS];
                for (long node = successor(window, head); node != 0; node = successor(window, node)) {
                    counts[owner(node)]++;
                }
                assertThat(counts).containsOnly(nodes);
                window.fence();
            }
        });
    }

    /** A node is one word, its successor. A pointer to it is its address with its owner in the low bits. */
    private static long newNode(Window window) {
        return window.attach(Arena.ofAuto().allocate(JAVA_LONG)) | window.rank();
    }

    private static int owner(long node) {
        return (int) (node & 7);
    }

    private static long successor(Window window, long node) {
        return window.getLong(owner(node), node & ~7L);
    }

    private static long append(Window window, long from, long node) {
        for (long tail = from; tail != 0; ) {
            tail = window.compareAndExchangeLong(owner(tail), tail & ~7L, 0, node);
        }
        return node;
    }
}
