package dev.yonder.internal.observe.status;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.yonder.Job;
import dev.yonder.internal.observe.status.StatusFile.Heading;
import dev.yonder.internal.platform.NamelessFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class StatusFileTest {
    private static final RankStatus VIEW = new RankStatus(
            1,
            List.of(new ThreadActivity(
                    "m\u00e4in",
                    ThreadActivity.Kind.WAITS,
                    "a reply",
                    0,
                    5,
                    new CallSite("Team.send", "A.b(A.java:1)"))),
            2,
            List.of(new RankStatus.Conflict(3, 4)),
            List.of(5));

    private final List<Path> others = boards();

    private static List<Path> boards() {
        return NamelessFile.heldBy(ProcessHandle.current().pid(), StatusFile.LABEL);
    }

    private List<Path> newBoards() {
        return boards().stream().filter(path -> !others.contains(path)).toList();
    }

    private void spoil(long position) throws IOException {
        try (FileChannel file = FileChannel.open(newBoards().getFirst(), WRITE)) {
            file.write(ByteBuffer.wrap(new byte[] {99}), position);
        }
    }

    @Test
    void twoAskersGetAnAnswerThatIsNewerThanTheirQuestionsAndWhole() throws IOException {
        try (StatusFile own = StatusFile.create();
                StatusFile first = StatusFile.open(newBoards().getFirst());
                StatusFile second = StatusFile.open(newBoards().getFirst())) {
            assertThat(first.heading()).isEmpty();
            Heading heading = new Heading(8, 1, 1, 1234, -7);
            own.publish(heading);
            assertThat(first.heading()).contains(heading);
            for (int round = 0; round < 2; round++) {
                first.ask();
                second.ask();
                assertThatIllegalStateException()
                        .isThrownBy(() -> own.answerIfAsked(() -> {
                            throw new IllegalStateException();
                        }));
                assertThat(first.answer()).isEmpty();
                own.answerIfAsked(() -> List.of(VIEW));
                assertThat(first.answer()).contains(List.of(VIEW));
                assertThat(second.answer()).contains(List.of(VIEW));
            }
            spoil(70);
            assertThat(first.answer()).isEmpty();
        }
    }

    @Test
    void aFileOfAnotherReleaseIsNamedAndNotAsked() throws IOException {
        try (StatusFile own = StatusFile.create()) {
            own.publish(new Heading(77, 1, 1, 0, 0));
            spoil(11);
            List<String> warnings = new ArrayList<>();
            assertThat(StatusEndpoint.find(Stream.of(ProcessHandle.current()), warnings::add))
                    .noneMatch(post -> post.heading().size() == 77);
            assertThat(warnings).singleElement().asString().contains("another release");
        }
    }

    @Test
    void aJobKeepsItsFileOnlyWhileItRuns() {
        Job.runInProcess(2, _ -> assertThat(newBoards()).hasSize(1));
        try (Job _ = Job.join()) {
            assertThat(newBoards()).hasSize(1);
        }
        assertThat(newBoards()).isEmpty();
    }

    @Test
    void ranksAreGroupedByTheirJobsNumberOrBeforeTheyHaveOneByTheirParent() {
        StatusEndpoint met = post(10, 0, 5);
        assertThat(met.belongsWith(post(11, 1, 5))).isTrue();
        assertThat(met.belongsWith(post(10, 1, 6))).isFalse();
        assertThat(met.belongsWith(post(10, 1, 0))).isTrue();
        assertThat(met.belongsWith(post(11, 1, 0))).isFalse();
        assertThat(met.belongsWith(post(10, 0, 0))).isFalse();
    }

    private static StatusEndpoint post(long parent, int rank, long job) {
        return new StatusEndpoint(0, parent, Path.of(""), new Heading(2, rank, 1, 0, job));
    }
}
