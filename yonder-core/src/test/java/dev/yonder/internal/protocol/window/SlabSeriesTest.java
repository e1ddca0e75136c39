package dev.yonder.internal.protocol.window;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.protocol.collective.Hosts;
import dev.yonder.internal.transport.SharedMemory.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlabSeriesTest {
    private static final long SMALL = 4096;

    private final SlabSeries series =
            new SlabSeries(slab -> assertThat(slab.tryClose()).isTrue());
    private final List<Region> allocated = new ArrayList<>();
    private long room = Long.MAX_VALUE;

    @AfterEach
    void endingFreesEverything() {
        series.end();
        assertThat(live()).isZero();
    }

    @Test
    void memoryIsReusedOnlyOnceItsOldSegmentsAreInvalid() {
        Map<Long, MemorySegment> byAddress = new HashMap<>();
        for (int i = 0; i < 1000; i++) {
            try (Region region = next(SMALL, series.vote())) {
                MemorySegment memory = region.memory();
                assertThat(memory.toArray(JAVA_LONG)).containsOnly(0);
                memory.fill((byte) 1);
                MemorySegment stale = byAddress.put(memory.address(), memory);
                if (stale != null) {
                    assertThatIllegalStateException().isThrownBy(() -> stale.set(JAVA_LONG, 0, 1));
                }
            }
            assertThat(live()).isLessThanOrEqualTo(2);
        }
        assertThat(allocated).hasSizeLessThan(10);
    }

    @Test
    void aSlabIsNotReusedWhileAnotherMemberMayAccessIt() {
        for (int i = 0; i < 1000; i++) {
            next(SMALL, Math.min(series.vote(), SlabSeries.IN_USE)).close();
        }
        assertThat(allocated.stream()
                        .mapToLong(slab -> slab.memory().byteSize())
                        .sum())
                .isGreaterThanOrEqualTo(1000 * layout(SMALL).bytes());
        assertThat(live()).isLessThanOrEqualTo(2);
    }

    @Test
    void anOpenWindowKeepsItsSlab() {
        for (int i = 0; i < 100; i++) {
            next(SMALL, series.vote()).close();
        }
        try (Region open = next(SMALL, series.vote())) {
            open.memory().fill((byte) -1);
            for (int i = 0; i < 200; i++) {
                next(SMALL, series.vote()).close();
            }
            series.end();
            assertThat(open.memory().toArray(JAVA_LONG)).containsOnly(-1);
            assertThat(live()).isOne();
        }
    }

    @Test
    void aFirstWindowAndALargeOneTakeOnlyWhatTheyNeed() {
        for (long bytes : new long[] {SMALL, 1 << 20}) {
            next(bytes, series.vote()).close();
            assertThat(allocated.getLast().memory().byteSize())
                    .isEqualTo(layout(bytes).bytes());
            assertThat(live()).isZero();
        }
    }

    @Test
    void aWindowFitsWhereASlabDoesNot() {
        room = layout(SMALL).bytes();
        for (int i = 0; i < 3; i++) {
            next(SMALL, series.vote()).close();
        }
        assertThat(allocated).hasSize(3);
    }

    private Region next(long bytes, long leastVote) {
        series.agree(leastVote);
        RegionLayout layout = layout(bytes);
        Region piece = series.cut(layout);
        return piece != null ? piece : series.continueWith(series.allocate(layout, this::allocate), layout);
    }

    private Region allocate(long bytes) {
        if (bytes > room) {
            throw new LimitExceededException("no room");
        }
        allocated.add(new PrivateRegion(bytes));
        return allocated.getLast();
    }

    private long live() {
        return allocated.stream()
                .filter(slab -> slab.memory().scope().isAlive())
                .count();
    }

    private static RegionLayout layout(long bytes) {
        WindowSpec spec = new WindowSpec(WindowSpec.Kind.ALLOCATE, bytes, MemorySegment.NULL, 1, false, false);
        return new RegionLayout(spec, new PartInfo[] {PartInfo.of(spec)}, Hosts.separate(1), 0);
    }
}
