package dev.yonder.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RaceTest {
    private final Race race = new Race();

    @Test
    void followsTheFasterPathWhicheverOfThemChanges() {
        assertThat(readsOfAThousand(2, 3)).isGreaterThan(900);
        assertThat(readsOfAThousand(2, 1)).isLessThan(100);
        assertThat(readsOfAThousand(2, 3)).isGreaterThan(900);
    }

    private int readsOfAThousand(double readCost, double streamCost) {
        int reads = 0;
        for (int i = 0; i < 1000; i++) {
            boolean read = race.nextIsRead();
            race.record(read, read ? readCost : streamCost);
            reads += read ? 1 : 0;
        }
        return reads;
    }
}
