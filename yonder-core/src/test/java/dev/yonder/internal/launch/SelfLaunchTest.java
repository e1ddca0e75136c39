package dev.yonder.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SelfLaunchTest {
    @Test
    void theDebuggerIsDroppedFromTheOptionsButNotFromTheArguments() {
        String debugger = "-agentlib:jdwp=transport=dt_socket,address=5005";
        List<String> arguments =
                List.of("-cp", "a b", debugger, "-XX:+UseZGC", "-javaagent:/x/idea_rt.jar=1", "Main", debugger, "");
        assertThat(SelfLaunch.command(4, arguments))
                .endsWith("-XX:MaxRAMPercentage=12.5", "-cp", "a b", "-XX:+UseZGC", "Main", debugger, "");
    }

    @Test
    void aRankWithManyCoresGetsAParallelCollectorOfItsShare() {
        assertThat(RankFlags.collector(0)).containsExactly("-XX:+UseSerialGC");
        assertThat(RankFlags.collector(8)).containsExactly("-XX:+UseG1GC", "-XX:ParallelGCThreads=8");
    }
}
