package dev.yonder.contract.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What is special to allocated, shared and dynamic windows. */
class KindsTest {
    private static final int RANKS = 4;

    @OnEveryMedium
    void eachKindReportsItsSizes(Medium medium) {
        medium.run(RANKS, job -> {
            long bytes = 24L * job.rank();
            MemorySegment memory = Arena.ofAuto().allocate(bytes, 8);
            try (Window allocated = Window.allocate(job, bytes, WindowOptions.defaults().withAlignment(1024));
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
    void hostMatesLoadAndStoreEachOthersParts(Medium medium) {
        medium.run(RANKS, job -> {
            try (Window window = Window.allocate(job, Long.BYTES * (RANKS + (long) job.rank()))) {
                int[] mates = mates(window);
                assertThat(mates).hasSize(matesOn(medium)).contains(job.rank());
                for (int mate : mates) {
                    MemorySegment part = window.mapped(mate).orElseThrow();
                    assertThat(part.byteSize()).isEqualTo(window.bytes(mate));
                    part.setAtIndex(JAVA_LONG, job.rank(), 1);
                }
                window.fence();
                assertThat(IntStream.range(0, RANKS).filter(rank -> window.local().getAtIndex(JAVA_LONG, rank) == 1).toArray())
                        .isEqualTo(mates);
            }
        });
    }

    @OnEveryMedium
    void contiguousPartsFollowEachOtherWithEmptyOnesLeftOut(Medium medium) {
        medium.run(RANKS, job -> {
            try (Window window = Window.allocate(job, 3L * job.rank(), WindowOptions.defaults().withContiguousParts())) {
                window.local().fill((byte) job.rank());
                window.fence();
                MemorySegment all = window.contiguous();
                long offset = 0;
                for (int mate : mates(window)) {
                    assertThat(window.mapped(mate).orElseThrow().address()).isEqualTo(all.address() + offset);
                    for (int i = 0; i < 3 * mate; i++) {
                        assertThat(all.get(JAVA_BYTE, offset++)).isEqualTo((byte) mate);
                    }
                }
                assertThat(all.byteSize()).isEqualTo(offset);
            }
        });
    }

    private static int[] mates(Window window) {
        return IntStream.range(0, window.size()).filter(rank -> window.mapped(rank).isPresent()).toArray();
    }

    private static int matesOn(Medium medium) {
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
                for (Scene region : regions) {
                    long value = regions.indexOf(region) + 1L;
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
