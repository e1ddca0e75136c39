package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ShareableMemory;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

class ShareableMemoryTest {
    @OnEveryMedium
    void aWindowIsTheProgramsOwnMemoryAndRanksOnItsHostMapIt(Medium medium) {
        medium.run(3, job -> {
            ShareableMemory shareable = new ShareableMemory();
            MemorySegment block = shareable.allocate(5000);
            // The parts are a slice that starts within a page, a whole block, and nothing.
            MemorySegment own = List.of(block.asSlice(4104, 16), block, shareable.allocate(0))
                    .get(job.rank());
            if (job.rank() < 2) {
                own.set(JAVA_LONG, 0, 100);
            }
            try (Window window = shareable.window(job, own)) {
                for (int target = 0; target < 2; target++) {
                    assertThat(window.mapped(target).isPresent())
                            .isEqualTo(job.hostOf(target) == job.hostOf(job.rank()));
                    window.fetchAndOpLong(target, 0, Op.SUM, job.rank() + 1);
                }
                assertThatThrownBy(() -> window.putLong(0, 16, 1)).isInstanceOf(IndexOutOfBoundsException.class);
                window.fence();
            }
            if (job.rank() < 2) {
                assertThat(own.get(JAVA_LONG, 0)).isEqualTo(106);
            }
        });
    }

    @OnEveryMedium
    void oneMembersOtherMemoryMakesAnExposedWindow(Medium medium) {
        medium.run(2, job -> {
            ShareableMemory shareable = new ShareableMemory();
            MemorySegment own =
                    job.rank() == 0 ? shareable.allocate(8) : Arena.ofAuto().allocate(JAVA_LONG);
            try (Window window = shareable.window(job, own)) {
                assertThat(window.mapped(1 - job.rank())).isEmpty();
                window.putLong(1 - job.rank(), 0, 7);
                window.fence();
                assertThat(own.get(JAVA_LONG, 0)).isEqualTo(7);
            }
        });
    }
}
