package dev.yonder.internal.protocol.rendezvous;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PathTimingsTest {
    private final PathTimings timing = new PathTimings();

    @Test
    void followsTheFasterPathWhicheverOfThemChanges() {
        assertThat(readsOfAThousand(2, 3)).isGreaterThan(900);
        assertThat(readsOfAThousand(2, 1)).isLessThan(100);
        assertThat(readsOfAThousand(2, 3)).isGreaterThan(900);
    }

    private int readsOfAThousand(double readCost, double streamCost) {
        int reads = 0;
        for (int i = 0; i < 1000; i++) {
            boolean read = timing.nextIsRead();
            timing.record(read, read ? readCost : streamCost);
            reads += read ? 1 : 0;
        }
        return reads;
    }
}
