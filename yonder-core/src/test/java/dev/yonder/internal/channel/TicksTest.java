package dev.yonder.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TicksTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void aRestIsShortOrASmallShareOfTheTimeWithoutABreak() {
        Ticks ticks = new Ticks(-SECOND);
        int looks = 0;
        for (long now = -SECOND; now < SECOND; looks++) {
            long rest = ticks.nextRestNanos(now);
            assertThat(rest)
                    .isBetween(Ticks.SHORTEST_NANOS, Ticks.LONGEST_NANOS)
                    .isLessThanOrEqualTo(Math.max(Ticks.SHORTEST_NANOS, (now + SECOND) / Ticks.SHARE));
            now += rest;
        }
        assertThat(looks).isLessThan((int) (2 * SECOND / Ticks.SHORTEST_NANOS / 5));
    }

    @Test
    void aShortRestFollowsEachLongOne() {
        Ticks ticks = new Ticks(0);
        assertThat(ticks.nextRestNanos(SECOND)).isEqualTo(Ticks.LONGEST_NANOS);
        assertThat(ticks.nextRestNanos(SECOND)).isEqualTo(Ticks.SHORTEST_NANOS);
        assertThat(ticks.nextRestNanos(SECOND)).isEqualTo(Ticks.LONGEST_NANOS);
    }

    @Test
    void aBreakMakesTheRestsShortAgain() {
        Ticks ticks = new Ticks(0);
        ticks.noteBreak(SECOND);
        assertThat(ticks.nextRestNanos(SECOND + Ticks.SHORTEST_NANOS)).isEqualTo(Ticks.SHORTEST_NANOS);
        assertThat(ticks.nextRestNanos(SECOND + 2 * Ticks.SHORTEST_NANOS)).isEqualTo(Ticks.SHORTEST_NANOS);
    }
}
