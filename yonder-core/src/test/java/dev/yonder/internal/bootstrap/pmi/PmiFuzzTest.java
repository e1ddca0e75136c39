package dev.yonder.internal.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.yonder.error.YonderException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

class PmiFuzzTest {
    static Stream<byte[]> samples() {
        return Stream.of(
                        "cmd=get_result rc=0 msg=all is well value=eYQ\ncmd=died rank=1 cause=YQ\n",
                        "cmd=barrier_out rc=1 lost=x why=%\n",
                        "cmd=barrier_out rc=1 lost=1 why=\n",
                        "=\n",
                        "cmd=unfinished")
                .map(text -> text.getBytes(UTF_8));
    }

    /** Whatever comes, a line is either refused with our exception or written back as it was understood. */
    @MethodSource("samples")
    @FuzzTest(maxDuration = "5s")
    void decodesOrRefuses(byte[] bytes) throws IOException {
        PmiStream stream = over(bytes == null ? new byte[0] : bytes);
        try {
            for (PmiLine line = stream.read(); line != null; line = stream.read()) {
                assertThat(over(line.bytes()).read()).hasToString(line.toString());
                assertThat(PmiSession.accepted(line, line.command(), "fuzz").refused())
                        .isFalse();
            }
        } catch (YonderException refused) {
            assertThat(refused).message().matches(message -> !message.isBlank());
        }
    }

    @Test
    void unknownWordsAreSkippedAndAMissingCodeIsSuccess() throws IOException {
        PmiLine line = over("cmd=maxes  msg=two words vallen_max=1024\n".getBytes(UTF_8))
                .read();
        assertThat(line.number("vallen_max")).isEqualTo(1024);
        assertThat(line.refused()).isFalse();
    }

    @Test
    void anEndlessLineIsRefused() {
        assertThatThrownBy(over(new byte[2 * PmiStream.LONGEST_LINE])::read).hasMessageContaining("longer than");
    }

    /** Delivers the bytes three at a time, so that lines span reads. */
    private static PmiStream over(byte[] bytes) {
        ByteArrayInputStream input = new ByteArrayInputStream(bytes);
        return new PmiStream(new Pipe() {
            @Override
            public int read(byte[] into) {
                return input.read(into, 0, 3);
            }

            @Override
            public void write(byte[] ignored) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        });
    }
}
