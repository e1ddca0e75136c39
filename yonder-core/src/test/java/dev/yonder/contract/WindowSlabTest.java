package dev.yonder.contract;

import static dev.yonder.internal.runtime.Faults.await;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.yonder.Epoch;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Small windows share larger pieces of memory, which no program may notice. */
class WindowSlabTest {
    /** Enough for the slabs to reach their full size, and to be reused. */
    private static final int WINDOWS = 60;

    private static final long BYTES = 50_000;

    @OnEveryMedium
    void everyWindowStartsZeroedAndLeavesTheOpenOnesAlone(Medium medium) {
        medium.run(4, job -> {
            List<Window> kept = new ArrayList<>();
            for (int number = 1; number <= WINDOWS; number++) {
                Window window = use(job, BYTES + (number % 3 == 0 ? 1000L * job.rank() : 0), number);
                // Rank 1 keeps some windows open for longer than the others do.
                if (number % 25 == 0 && job.rank() == 1) {
                    kept.add(window);
                } else {
                    window.close();
                }
            }
            for (int i = 0; i < kept.size(); i++) {
                assertFilled(kept.get(i).local().asSlice(Long.BYTES), 25 * (i + 1));
                kept.get(i).close();
            }
        });
    }

    @Test
    void teamsAndFailedCreationsDoNotMixUpTheirMemory() {
        Medium.SHM.run(3, job -> {
            for (int round = 0; round < 3; round++) {
                try (Team pair = job.split(job.rank() == round ? 1 : 0, 0)) {
                    for (int number = 1; number <= WINDOWS / 2; number++) {
                        try (Window _ = use(job, BYTES, number);
                                Window _ = use(pair, BYTES, -number)) {
                            if (number == 5) {
                                assertThatIllegalArgumentException()
                                        .isThrownBy(() -> Window.allocate(job, job.rank() - 1));
                            }
                        }
                    }
                }
            }
        });
    }

    @Test
    void aMemberThatHasGivenUpItsSlabMakesAllStartAgain() {
        Medium.SHM.run(2, job -> {
            for (int number = 1; number <= 12; number++) {
                use(job, Long.BYTES, number).close();
                if (number % 4 == 0 && job.rank() == number / 4 % 2) {
                    await(() -> Faults.windowsKept(job) == 0);
                }
            }
        });
    }

    /** Makes a window, checks that it is zeroed and shared, and fills all but its first long with a number. */
    private static Window use(Team team, long bytes, int number) {
        Window window = Window.allocate(team, bytes);
        assertFilled(window.local(), 0);
        window.local().fill((byte) number);
        window.fence();
        int next = (team.rank() + 1) % team.size();
        try (Epoch _ = window.lock(next)) {
            window.putLong(next, 0, 1000L * number);
        }
        window.fence();
        assertThat(window.local().get(JAVA_LONG, 0)).isEqualTo(1000L * number);
        return window;
    }

    private static void assertFilled(MemorySegment memory, int value) {
        MemorySegment expected = MemorySegment.ofArray(new byte[(int) memory.byteSize()]);
        assertThat(memory.mismatch(expected.fill((byte) value)))
                .as(() -> "the first byte that is not " + value + ", in a part that starts with "
                        + memory.get(JAVA_BYTE, 0))
                .isEqualTo(-1);
    }
}
