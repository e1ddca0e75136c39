package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class ProcessMemoryTest {
    @Test
    void readersAreTheLaunchersDescendantsAndNeverEveryone() {
        assertThat(ProcessMemory.commonAncestor("77", 5)).isEqualTo(77);
        assertThat(ProcessMemory.commonAncestor(null, 5)).isEqualTo(5);
        assertThat(ProcessMemory.commonAncestor(null, 1)).isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ProcessMemory.commonAncestor("-1", 5))
                .withMessage("YONDER_LAUNCHER_PID is '-1', but must be a process id");
    }

    @Test
    void processWithoutTheMarkIsNotTakenForThePeer() {
        assumeTrue(Linux.whyUnavailable().or(ProcessMemory::whyDenied).isEmpty());
        try (Arena arena = Arena.ofConfined()) {
            long mark = arena.allocateFrom(JAVA_LONG, 11).address();
            MemorySegment into = arena.allocate(JAVA_LONG);
            assertThat(new ProcessMemory(Linux.processId(), mark, 11).read(mark, into))
                    .isTrue();
            assertThat(new ProcessMemory(Linux.processId(), mark, 12).read(mark, into))
                    .isFalse();
        }
    }
}
