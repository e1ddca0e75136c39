package dev.yonder.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.yonder.cli.report.Hints.Hint;
import dev.yonder.data.TransferPath;
import dev.yonder.internal.observe.meter.CounterSnapshot;
import dev.yonder.internal.observe.meter.Meter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
    private static final long MILLISECOND = 1_000_000;

    /** A job of one second, whose readings have been through their line of text. */
    private static Profile profile(int ranks, IntToLongFunction computingMillis, ObjIntConsumer<Meter> traffic) {
        List<CounterSnapshot> snapshots = IntStream.range(0, ranks)
                .mapToObj(rank -> {
                    Meter meter = new Meter(rank, true);
                    traffic.accept(meter, rank);
                    long blocked = (1000 - computingMillis.applyAsLong(rank)) * MILLISECOND;
                    return new CounterSnapshot(
                            rank, ranks, true, 1000 * MILLISECOND, blocked, 0, 0, "shm", meter.tallies());
                })
                .map(snapshot -> CounterSnapshot.parse(snapshot.toLine()))
                .toList();
        return new Profile("Job.java", ranks, 1024, 0, snapshots);
    }

    private static List<String> hints(Profile profile) {
        return Hints.of(profile).stream().map(Hint::title).toList();
    }

    @Test
    void aRankThatComputesFarLongerThanMostIsAStraggler() {
        assertThat(Hints.of(profile(4, rank -> rank == 2 ? 900 : 300, (_, _) -> {})))
                .singleElement()
                .asString()
                .contains("Straggler: rank 2", "900 ms", "300 ms", "70%");
        assertThat(hints(profile(2, rank -> 100 + 800L * rank, (_, _) -> {}))).containsExactly("Straggler: rank 1");
        assertThat(hints(profile(4, rank -> 800 + 50L * rank, (_, _) -> {}))).isEmpty();
        assertThat(hints(profile(4, rank -> 1 + 20L * rank, (_, _) -> {}))).isEmpty();
    }

    @Test
    void aSlowPathIsNamedOnlyIfItCarriesMuch() {
        for (int times : List.of(1, 1000)) {
            List<String> hints = hints(profile(2, _ -> 500, (meter, rank) -> {
                for (int i = 0; i < times; i++) {
                    meter.sent(1 - rank, TransferPath.SERVED, 8);
                    meter.unreadable(1 - rank, 64 << 10);
                    meter.stalled(1 - rank);
                }
            }));
            assertThat(hints).hasSize(times == 1 ? 0 : 3);
        }
    }

    @Test
    void fetchedBytesComeFromThePeerButTheOperationIsTheCallers() {
        String page = Page.of(profile(2, _ -> 500, (meter, rank) -> {
            if (rank == 0) {
                meter.transferred(1, TransferPath.MAPPED, 1536, true);
            }
        }));
        assertThat(page)
                .contains("from rank 1 to rank 0: 1.5 KiB", "by rank 0 to rank 1: 1<", "up to 2 KiB")
                .doesNotContain("from rank 0 to rank 1");
    }

    @Test
    void manyRanksShareCellsAndTheLocaleChangesNoNumber() {
        Profile large = profile(129, _ -> 500, (meter, _) -> meter.sent(128, TransferPath.EAGER, 512));
        String page = Page.of(large);
        assertThat(page).contains("from ranks 0-2 to ranks 126-128: 1.5 KiB", "rank 128: computing 500 ms");
        Locale own = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            assertThat(Page.of(large)).isEqualTo(page);
        } finally {
            Locale.setDefault(own);
        }
    }

    @Test
    void aJobWithNoReadingsOrNoTrafficStillHasAPage() {
        assertThat(Page.of(new Profile("Job.java", 3, 4, 1, List.of()))).contains("No counters from ranks 0-2");
        assertThat(Page.of(profile(1, _ -> 1000, (_, _) -> {})))
                .contains("No straggler")
                .doesNotContain("NaN", "src=", "href=", "url(");
    }

    @Test
    void aLineThatIsCutShortIsRefused() {
        String line = profile(1, _ -> 1, (meter, _) -> meter.sent(0, TransferPath.EAGER, 8))
                .snapshots()
                .getFirst()
                .toLine();
        for (int length = 0; length < line.length(); length++) {
            String cut = line.substring(0, length);
            assertThatIllegalArgumentException().isThrownBy(() -> CounterSnapshot.parse(cut));
        }
    }

    @Test
    void aFileThatWillNotDoIsRefusedBeforeTheJob(@TempDir Path folder) throws IOException {
        Path taken = Files.createDirectory(folder.resolve("taken.html"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ReportFile(taken))
                .withMessageContaining("is a folder");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ReportFile(folder.resolve("Job.java")))
                .withMessageContaining("must end in .html");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ReportFile(folder.resolve("none/a.html")))
                .withMessageContaining("there is no folder");
    }
}
