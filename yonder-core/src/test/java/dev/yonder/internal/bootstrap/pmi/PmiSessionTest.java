package dev.yonder.internal.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.platform.ThreadSet;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PmiSessionTest {
    @Test
    void aFullHeapInMidLineLosesNoNotice() {
        ByteArrayInputStream text = new ByteArrayInputStream("cmd=died rank=1\ncmd=died rank=2\n".getBytes(US_ASCII));
        Pipe failingOnce = new Pipe() {
            private int reads;

            @Override
            public int read(byte[] into) {
                if (++reads == 2) {
                    throw new OutOfMemoryError("Java heap space");
                }
                return text.read(into, 0, 5);
            }

            @Override
            public void write(byte[] bytes) {}

            @Override
            public void close() {}
        };
        List<Integer> dead = new CopyOnWriteArrayList<>();
        PmiSession session = new PmiSession(failingOnce, notice -> dead.add(notice.number("rank")), () -> {});
        session.start(new ThreadSet());
        session.awaitEnd(Duration.ofSeconds(30));
        assertThat(dead).containsExactly(1, 2);
    }
}
