package dev.yonder.cuda;

import static dev.yonder.cuda.Bytes.SMALL;
import static dev.yonder.cuda.Bytes.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.GpuBuffer;
import dev.yonder.GpuOperations;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.error.WaitTimeoutException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Collectives in which some members give GPU buffers, beside the same calls on host memory alone. */
@Tag("cluster")
class CollectivesTest {
    private static final int RANKS = 3;
    private static final Reduction SUM = new Reduction.Predefined(Op.SUM, DataType.INT);
    private static final Set<String> WIDE_SOURCE = Set.of("scatter", "reduceScatter", "allToAll");
    private static final Set<String> WIDE_DESTINATION = Set.of("gather", "allGather", "allToAll");

    private static final List<Method> COLLECTIVES = Stream.of(GpuOperations.class.getMethods())
            .filter(method -> !method.getName().matches("(send|receive).*"))
            .sorted(Comparator.comparing(Method::toString))
            .toList();

    @OnEveryBed
    void everyCollectiveGivesWhatTheHostsDoes(Bed bed) {
        assertThat(COLLECTIVES).hasSize(32);
        bed.run(RANKS, (job, gpu) -> {
            for (int index = 0; index < COLLECTIVES.size(); index++) {
                // One rank in turn gives host memory, and the other two are the root and not the root.
                for (int root = 0; root < 2; root++) {
                    Case call = new Case(COLLECTIVES.get(index), root, root == 0 ? SMALL : Driver.PIECE + 8);
                    MemorySegment source = Bytes.random(call.sourceBytes(), job.rank());
                    MemorySegment expected = Bytes.random(call.destinationBytes(), 10 + job.rank());
                    try (GpuBuffer from = Bytes.on(gpu, source);
                            GpuBuffer into = Bytes.on(gpu, expected)) {
                        call.make(job, source, expected);
                        if (job.rank() == (root + 1 + index % 2) % RANKS) {
                            call.make(job, source, Bytes.random(call.destinationBytes(), 10 + job.rank()));
                        } else {
                            call.make(job, from, into);
                            assertThat(Bytes.of(into).mismatch(expected))
                                    .as("%s", call)
                                    .isEqualTo(-1);
                        }
                    }
                }
            }
        });
    }

    /** One of the methods with arguments for it. Blocks are out of order, and have a gap. */
    private record Case(Method method, int root, int block) {
        long sourceBytes() {
            return bytes(WIDE_SOURCE);
        }

        long destinationBytes() {
            return bytes(WIDE_DESTINATION);
        }

        private long bytes(Set<String> wide) {
            boolean gap = List.of(method.getParameterTypes()).contains(Blocks.class);
            return wide.contains(method.getName().replace("Async", "")) ? (long) RANKS * block + (gap ? 8 : 0) : block;
        }

        void make(Team team, Object source, Object destination) throws ReflectiveOperationException {
            Class<?> kind = source instanceof GpuBuffer ? GpuBuffer.class : MemorySegment.class;
            Class<?>[] types = Stream.of(method.getParameterTypes())
                    .map(type -> type == GpuBuffer.class ? kind : type)
                    .toArray(Class<?>[]::new);
            int last = List.of(types).lastIndexOf(kind);
            Blocks blocks = Blocks.at(new long[] {block + 8, 2L * block + 8, 0}, new long[] {block, block, block});
            List<Object> fixed = List.of(SUM, Op.SUM, DataType.INT, blocks);
            Object[] arguments = new Object[types.length];
            Arrays.setAll(
                    arguments,
                    i -> types[i] == kind
                            ? (i == last ? destination : source)
                            : fixed.stream()
                                    .filter(types[i]::isInstance)
                                    .findFirst()
                                    .orElse(root));
            if (Team.class.getMethod(method.getName(), types).invoke(team, arguments) instanceof Request<?> request) {
                request.await();
            }
        }
    }

    @OnEveryDriver
    void aSelectionIsReducedInPlace(Driver driver) {
        driver.run(RANKS, (job, gpu) -> {
            double[] pairs = {job.rank(), -1, 10 * job.rank(), -1};
            GpuBuffer buffer = Bytes.on(gpu, MemorySegment.ofArray(pairs));
            GpuBuffer firsts = buffer.select(Layout.strided(DataType.DOUBLE, 2, 1, 2));
            job.allReduce(Op.SUM, DataType.DOUBLE, firsts, firsts);
            job.reduce(0, Op.MAX, DataType.DOUBLE, firsts, job.rank() == 0 ? firsts : null);
            buffer.copyTo(MemorySegment.ofArray(pairs));
            assertThat(pairs).containsExactly(3, -1, 30, -1);
        });
    }

    @OnEveryBed
    void anAsyncCallKeepsItsPlaceWhileItsStreamIsBusy(Bed bed) {
        bed.run(2, (job, gpu) -> {
            MemorySegment first = Bytes.filled(SMALL, 0);
            MemorySegment second = Bytes.filled(SMALL, 5 * job.rank());
            if (job.rank() == 1) {
                job.broadcast(0, first);
                job.broadcast(1, second);
                assertHolds(first, Bytes.filled(SMALL, 2));
                return;
            }
            GpuBuffer data = Bytes.on(gpu, first);
            try (BusyStream busy = new BusyStream(bed.driver(), job)) {
                Request<?> held = job.broadcastAsync(0, busy.fill(data, 2));
                Request<?> behind = job.broadcastAsync(1, second);
                assertThatThrownBy(() -> held.await(Duration.ofMillis(5))).isInstanceOf(WaitTimeoutException.class);
                busy.letGo();
                Request.awaitAll(held, behind);
            }
            assertHolds(second, Bytes.filled(SMALL, 5));
        });
    }

    @OnEveryDriver
    void aBadArgumentLeavesTheTeamWorking(Driver driver) {
        driver.run(2, (job, gpu) -> {
            GpuBuffer data = gpu.allocate(SMALL);
            assertThatIllegalArgumentException().isThrownBy(() -> job.allReduce(SUM, data, data.slice(0, 8)));
            assertThatThrownBy(() -> job.broadcastAsync(2, data)).isInstanceOf(IndexOutOfBoundsException.class);
            data.close();
            assertThatThrownBy(() -> job.broadcast(0, data)).isInstanceOf(IllegalStateException.class);
            assertThat(job.allReduceInt(Op.SUM, 1)).isEqualTo(2);
        });
    }
}
