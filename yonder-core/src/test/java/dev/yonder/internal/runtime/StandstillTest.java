package dev.yonder.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.status.RankView;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StandstillTest {
    private final Rank rank = ProcessJob.join(new Settings(Map.of()));
    private final Engine engine = rank.engine();

    @AfterEach
    void leave() {
        rank.leave();
    }

    @Test
    void aLookThatIsInLineForTheLockTellsOfAStandstillThatBeginsThen() {
        Lookout lookout = new Lookout(0);
        lookout.attach(rank);
        CompletableFuture<RankView> view = new CompletableFuture<>();
        engine.run(() -> {
            Thread looker = Thread.ofPlatform().daemon().start(() -> view.complete(lookout.view()));
            while (Stream.of(looker.getStackTrace())
                    .noneMatch(frame -> frame.getClassName().endsWith(".EngineLock"))) {
                Thread.onSpinWait();
            }
            try (var _ = engine.standstill().begin(() -> "rank 5 to stir", () -> 5)) {
                assertThat(view).succeedsWithin(Duration.ofSeconds(50));
            }
        });
        assertThat(view.join().threads()).singleElement().satisfies(activity -> {
            assertThat(activity.awaited()).startsWith("rank 5 to stir");
            assertThat(activity.awaitedRank()).isEqualTo(5);
        });
        assertThat(lookout.view().threads())
                .allMatch(activity -> activity.awaited().isEmpty());
    }
}
