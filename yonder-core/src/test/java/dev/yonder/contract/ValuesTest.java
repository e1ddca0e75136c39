package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.yonder.Mailbox;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.error.CodecException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static final Codec<Note> NOTES = Codec.of(Note.class);

    private record Note(int from, String text) {}

    private record Other(int from, long text) {}

    /** Rank 2's is above the eager limit. */
    private static Note note(int rank) {
        return new Note(rank, "é".repeat(rank * rank * 10_000));
    }

    @OnEveryMedium
    void valuesTravelInMessagesAndCollectives(Medium medium) {
        medium.run(3, job -> {
            int rank = job.rank();
            List<Note> all = IntStream.range(0, 3).mapToObj(ValuesTest::note).toList();
            var send = job.sendAsync((rank + 1) % 3, 4, note(rank), NOTES);
            assertThat(job.receive(Team.ANY_SOURCE, 4, NOTES)).isEqualTo(note((rank + 2) % 3));
            send.await();

            assertThat(job.broadcast(2, rank == 2 ? note(2) : null, NOTES)).isEqualTo(note(2));
            assertThat(job.allGather(note(rank), NOTES)).isEqualTo(all);
            assertThat(job.gather(1, note(rank), NOTES)).isEqualTo(rank == 1 ? all : List.of());
            assertThat(job.scatter(0, rank == 0 ? all : null, NOTES)).isEqualTo(note(rank));
            assertThat(job.allToAll(all, NOTES)).containsExactly(note(rank), note(rank), note(rank));
            assertThat(job.allReduce("r" + rank, Codec.of(String.class), String::concat))
                    .isEqualTo("r0r1r2");

            try (Mailbox mailbox = Mailbox.open(job)) {
                mailbox.send(0, note(rank), NOTES);
                List<Note> arrived = new ArrayList<>();
                assertThat(mailbox.exchange(NOTES, (source, note) -> arrived.add(source, note)))
                        .isEqualTo(3);
                assertThat(arrived).isEqualTo(rank == 0 ? all : List.of());
            }
        });
    }

    @OnEveryMedium
    void asyncCallsOnValuesGoOnSideBySide(Medium medium) {
        medium.run(3, job -> {
            int rank = job.rank();
            List<Note> all = IntStream.range(0, 3).mapToObj(ValuesTest::note).toList();
            var first = job.receiveAsync(Team.ANY_SOURCE, 4, NOTES);
            var second = job.receiveAsync((rank + 2) % 3, Team.ANY_TAG, NOTES);
            var broadcast = job.broadcastAsync(2, rank == 2 ? note(2) : null, NOTES);
            var everywhere = job.allGatherAsync(note(rank), NOTES);
            var gathered = job.gatherAsync(1, note(rank), NOTES);
            var scattered = job.scatterAsync(0, rank == 0 ? all : null, NOTES);
            var exchanged = job.allToAllAsync(all, NOTES);
            var joined = job.allReduceAsync("r" + rank, Codec.of(String.class), String::concat);
            // Rank 2's send needs its receive to go on while nobody awaits it.
            job.send((rank + 1) % 3, 4, note(rank), NOTES);
            job.send((rank + 1) % 3, 4, note(1), NOTES);

            assertThat(joined.await()).isEqualTo("r0r1r2");
            assertThat(second.await()).isEqualTo(note(1));
            assertThat(first.await()).isEqualTo(note((rank + 2) % 3)).isSameAs(first.await());
            assertThat(broadcast.await()).isEqualTo(note(2));
            assertThat(everywhere.await()).isEqualTo(all);
            assertThat(gathered.await()).isEqualTo(rank == 1 ? all : List.of());
            assertThat(scattered.await()).isEqualTo(note(rank));
            assertThat(exchanged.await()).containsExactly(note(rank), note(rank), note(rank));
        });
    }

    @Test
    void aCancelledReceiveOfAValueTakesNothing() {
        Medium.SHM.run(1, job -> {
            var cancelled = job.receiveAsync(0, 0, NOTES);
            assertThat(cancelled.cancel()).isTrue();
            job.send(0, 0, note(1), NOTES);
            var late = job.receiveAsync(0, 0, NOTES);
            assertThat(late.await()).isEqualTo(note(1));
            assertThat(late.cancel()).isFalse();
        });
    }

    @Test
    void anotherRecordIsRefusedAndItsBytesAreKept() {
        Medium.SHM.run(2, job -> {
            if (job.rank() == 0) {
                job.send(1, 0, note(0), NOTES);
            } else {
                CodecException refusal =
                        catchThrowableOfType(CodecException.class, () -> job.receive(0, 0, Codec.of(Other.class)));
                assertThat(refusal).hasMessageContainingAll("from rank 0", "differs", "Other(int from, long text)");
                assertThat(refusal.undecoded().map(NOTES::decode)).contains(note(0));
            }
            assertThat(catchThrowableOfType(CodecException.class, () -> {
                        List<?> _ = job.rank() == 0
                                ? job.allGather(note(0), NOTES)
                                : job.allGather(new Other(1, 1), Codec.of(Other.class));
                    }))
                    .hasMessageContaining("from rank " + (1 - job.rank()));
            assertThat(job.allGather(job.rank(), Codec.of(int.class))).containsExactly(0, 1);
        });
    }
}
