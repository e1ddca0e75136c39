package dev.yonder.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.cli.testing.Command;
import dev.yonder.data.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class BenchTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void printsTheComparedCasesInTheOrderOfTheTargets(String transport) throws IOException {
        List<String> rows = Command.yonder("bench", "--quick", "--csv", "--transport", transport)
                .run()
                .successfulLines();

        assertThat(rows.getFirst()).isEqualTo("case,bytes,ns");
        assertThat(rows.stream().skip(1)).allMatch(row -> row.matches("[a-z-]+,\\d+,\\d+\\.\\d\\d"));
        assertThat(casesIn(rows))
                .hasSize(1 + (int) Cases.ALL.stream().filter(Case::compared).count());
        assertThat(casesIn(Files.readAllLines(Command.ROOT.resolve("benchmarks/targets.csv"))))
                .containsSubsequence(casesIn(rows));
    }

    @Test
    void theTableHasTheNamedCasesWithPercentiles() {
        List<String> lines = Command.yonder("bench", "--quick", "put-get-heap", "ping-pong-heap")
                .run()
                .successfulLines();

        assertThat(lines.get(0)).containsSubsequence("case", "bytes", "ns", "p50", "p99.9", "sample");
        assertThat(lines.get(1)).matches("put-get-heap +8( +[\\d,.]+){7}");
        assertThat(lines.get(2)).matches("ping-pong-heap +8( +[\\d,.]+){7}");
        assertThat(lines.get(3)).isEmpty();
    }

    @Test
    void anUnknownCaseGetsOneLine() {
        assertThat(Command.yonder("bench", "put", "putt").run().errorLines(2))
                .singleElement()
                .asString()
                .startsWith("yonder: there is no case 'putt'; there are put, get, ");
    }

    @Test
    void everyComparedCaseNoticesWhenNothingWasMoved() {
        Job.runInProcess(2, job -> {
            Fixture fixture = new Fixture(job);
            for (Case subject : Cases.ALL) {
                if (subject.compared() && subject.bytes() > 0) {
                    Loop loop = subject.factory().make(fixture, subject.bytes());
                    fixture.renew();
                    loop.prepare();
                    fixture.window().fence();
                    int passes = job.allReduceInt(Op.SUM, loop.verify(1) ? 1 : 0);
                    assertThat(passes).as(subject.name()).isLessThan(2);
                }
            }
        });
    }

    @Test
    void aFailedCheckEndsTheJob() {
        Case lossy = Case.ofOrigin("lossy", 8, Transfers.Put::new);

        assertThatThrownBy(() -> Job.runInProcess(2, job -> new Trial(lossy, new Fixture(job)).verified(() -> 0)))
                .hasMessageContaining("lossy of 8 bytes left wrong data");
    }

    private static List<String> casesIn(List<String> rows) {
        return rows.stream()
                .map(row -> row.replaceAll("^([^,]*,[^,]*),.*", "$1"))
                .toList();
    }
}
