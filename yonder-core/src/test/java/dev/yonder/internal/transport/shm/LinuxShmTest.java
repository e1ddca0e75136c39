package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Rig;
import dev.yonder.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LinuxShmTest extends ShmContract {
    private static final Settings DEFAULTS = new Settings(Map.of());

    @Override
    Transport open(Settings settings, int rank, int size) {
        return ShmTransport.betweenProcesses(settings, rank, size, 42);
    }

    @Test
    void inboxOfAnotherJobIsRefusedWithTheNumbers() {
        try (Rig rig = new Rig(List.of(open(DEFAULTS, 0, 2), ShmTransport.betweenProcesses(DEFAULTS, 1, 2, 43)))) {
            rig.write(0, 1, new byte[] {1});
            rig.pumpUntil(() -> !rig.rank(0).deaths().isEmpty());
            assertThat(rig.rank(0).deaths().get(1).cause()).endsWith("its inbox has job id 43, not 42");
            assertThat(rig.rank(1).received(0)).isEmpty();
        }
    }

    @Test
    void readsMemoryOnlyWhileItAndItsOwnerAreThere() {
        assumeTrue(ShmTransport.whyNoCrossMemory(DEFAULTS).isEmpty());
        try (Rig rig = start(2);
                Arena arena = Arena.ofConfined()) {
            MemorySegment source = arena.allocateFrom(JAVA_BYTE, Rig.randomBytes(1, 100_001));
            MemorySegment into = arena.allocate(source.byteSize());
            Link link = rig.rank(0).link(1);
            assertThat(link.readsMemory()).isTrue();
            assertThat(link.readMemory(source.address(), into)).isTrue();
            assertThat(into.mismatch(source)).isEqualTo(-1);
            assertThat(link.readMemory(8, into)).isFalse();
            rig.rank(1).close();
            assertThat(link.readMemory(source.address(), into)).isFalse();
        }
    }

    @Test
    void readsNothingIntoMemoryThatIsClosedReadOnlyOrOnTheHeap() {
        assumeTrue(ShmTransport.whyNoCrossMemory(DEFAULTS).isEmpty());
        try (Rig rig = start(2)) {
            Link link = rig.rank(0).link(1);
            Arena arena = Arena.ofShared();
            MemorySegment memory = arena.allocate(8);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> link.readMemory(memory.address(), memory.asReadOnly()));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> link.readMemory(memory.address(), MemorySegment.ofArray(new byte[8])));
            arena.close();
            assertThatIllegalStateException().isThrownBy(() -> link.readMemory(memory.address(), memory));
        }
    }

    @Test
    void settingTurnsReadingOffInBothDirections() {
        Settings off = new Settings(Map.of(Setting.SHM_CROSS_MEMORY, "false"));
        assertThat(ShmTransport.whyNoCrossMemory(off)).contains("it is turned off by yonder.shm.readv=false");
        try (Rig rig = new Rig(List.of(open(off, 0, 2), open(DEFAULTS, 1, 2)))) {
            assertThat(rig.rank(0).link(1).readsMemory()).isFalse();
            assertThat(rig.rank(1).link(0).readsMemory()).isFalse();
        }
    }

    @Test
    void withoutNativeAccessThreadsStillShareMemoryAndProcessesAreToldTheFlag() throws Exception {
        Process child = new ProcessBuilder(
                        ChildJvm.command("--illegal-native-access=deny", PeerProcess.class.getName()))
                .redirectErrorStream(true)
                .start();
        assertThat(child.getInputStream()).asString(UTF_8).contains("start it with --enable-native-access=ALL-UNNAMED");
        assertThat(child.waitFor()).isZero();
    }
}
