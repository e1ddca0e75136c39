package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Request;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** What was checked or reserved ahead for a next call or message must not outlast other work. */
class CallsAmongOtherWorkTest {
    /** Well over what makes a caller a regular one. */
    private static final int RUN = 40;

    private static final int ROUNDS = 10;

    @OnEveryMedium
    void aQuiesceWaitsForWhatTheHandlersOfARunSend(Medium medium) {
        Job.runInProcess(2, StrainTest.cramped(medium), job -> {
            AtomicLong notes = new AtomicLong();
            ActiveMessage note = ActiveMessage.register(
                    job,
                    "note",
                    message -> assertThat(longAt(message.payload(), 0)).isEqualTo(notes.getAndIncrement()));
            AtomicLong noted = new AtomicLong();
            ActiveMessage ask = ActiveMessage.register(job, "ask", message -> {
                message.reply(message.payload());
                for (long left = longAt(message.payload(), 0); left > 0; left--) {
                    note.send(message.source(), longs(noted.getAndIncrement()));
                }
            });
            Random plan = new Random(5);
            long expected = 0;
            for (int round = 0; round < ROUNDS; round++) {
                for (int i = 0; i <= RUN && job.rank() == round % 2; i++) {
                    long wanted = i == RUN || plan.nextInt(RUN) == 0 ? 1 + plan.nextInt(100) : 0;
                    assertThat(longAt(ask.call(1 - job.rank(), longs(wanted)).await(), 0))
                            .isEqualTo(wanted);
                    expected += wanted;
                }
                job.quiesce();
                assertThat(notes).hasValue(expected);
                job.barrier();
            }
        });
    }

    @OnEveryMedium
    void aPayloadThatCannotBeReadSendsNothingAndCountsForNothing(Medium medium) {
        Arena arena = Arena.ofShared();
        MemorySegment freed = arena.allocate(JAVA_LONG);
        arena.close();
        Job.runInProcess(2, StrainTest.cramped(medium), job -> {
            AtomicLong handled = new AtomicLong();
            ActiveMessage count = ActiveMessage.register(job, "count", message -> {
                long number = longAt(message.payload(), 0);
                assertThat(number).isEqualTo(handled.getAndIncrement());
                if (message.awaitsReply()) {
                    if (number % RUN == RUN / 2) {
                        assertThatIllegalStateException().isThrownBy(() -> message.reply(freed));
                    }
                    message.reply(message.payload());
                }
            });
            long next = 0;
            for (int round = 0; round < ROUNDS && job.rank() == 0; round++) {
                for (int i = 0; i < RUN; i++, next++) {
                    assertThat(longAt(count.call(1, longs(next)).await(), 0)).isEqualTo(next);
                }
                assertThatIllegalStateException().isThrownBy(() -> count.call(1, freed));
                for (int i = 0; i < RUN; i++, next++) {
                    count.send(1, longs(next));
                    if (i % 8 == round % 8) {
                        assertThatIllegalStateException().isThrownBy(() -> count.send(1, freed));
                    }
                }
            }
            job.quiesce();
            assertThat(handled).hasValue(job.rank() == 1 ? 2L * RUN * ROUNDS : 0);
        });
    }

    @OnEveryMedium
    void threadsThatAwaitOneCallAllGetItsReply(Medium medium) {
        medium.run(2, job -> {
            ActiveMessage echo = ActiveMessage.register(job, "echo", message -> message.reply(message.payload()));
            for (int round = 0; round < ROUNDS && job.rank() == 0; round++) {
                for (long i = 0; i < RUN; i++) {
                    assertThat(longAt(echo.call(1, longs(i)).await(), 0)).isEqualTo(i);
                }
                MemorySegment question = Payloads.random(round, round % 20);
                Request<MemorySegment> shared = echo.call(1, question);
                Concurrently.run(3, thread -> {
                    Request<MemorySegment> own = echo.call(1, longs(thread));
                    assertThat(shared.await().mismatch(question)).isEqualTo(-1);
                    assertThat(longAt(own.await(), 0)).isEqualTo(thread);
                });
            }
            job.quiesce();
        });
    }
}
