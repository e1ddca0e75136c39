package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.error.HandlerException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;

/** Calls that follow each other closely are taken straight from the ring at both ends. Nothing may show that. */
class RepeatedCallsTest {
    /** Well over what makes a caller a regular one. */
    private static final int RUN = 40;

    private static final int[] SIZES = {0, 7, 8, 16, 33, 500, 513, 40_000};

    /** Little room, so that rings wrap and credit must come back many times. */
    @OnEveryMedium
    void questionsAndRepliesOfEverySizeBreakIntoARun(Medium medium) {
        Job.runInProcess(2, StrainTest.cramped(medium), job -> {
            Random served = new Random(3);
            ActiveMessage quiz = ActiveMessage.register(job, "quiz", message -> {
                assertThat(message.payload().mismatch(next(served))).isEqualTo(-1);
                message.reply(next(served));
            });
            Random asked = new Random(3);
            for (int i = 0; i < 15 * RUN && job.rank() == 0; i++) {
                assertThat(quiz.call(1, next(asked)).await().mismatch(next(asked)))
                        .isEqualTo(-1);
            }
            job.quiesce();
        });
    }

    private static MemorySegment next(Random plan) {
        return Payloads.random(plan.nextLong(), plan.nextInt(RUN) == 0 ? SIZES[plan.nextInt(SIZES.length)] : 8);
    }

    @OnEveryMedium
    void sendsOtherHandlersAndOtherCallersKeepTheirPlaceAmongCalls(Medium medium) {
        medium.run(3, job -> {
            AtomicLongArray counts = new AtomicLongArray(job.size());
            ActiveMessage[] both = {counter(job, "even", counts, 1), counter(job, "odd", counts, -1)};
            Random plan = new Random(job.rank());
            int chosen = 0;
            for (long i = 0; i < 10 * RUN && job.rank() > 0; i++) {
                chosen ^= plan.nextInt(RUN) == 0 ? 1 : 0;
                if (plan.nextInt(RUN) == 0) {
                    both[chosen].send(0, longs(i));
                } else {
                    assertThat(longAt(both[chosen].call(0, longs(i)).await(), 0))
                            .isEqualTo(chosen == 0 ? i : -i);
                }
            }
            job.quiesce();
            assertThat(counts.get(1) + counts.get(2)).isEqualTo(job.rank() == 0 ? 20 * RUN : 0);
        });
    }

    private static ActiveMessage counter(Job job, String name, AtomicLongArray counts, int sign) {
        return ActiveMessage.register(job, name, message -> {
            long number = longAt(message.payload(), 0);
            assertThat(number).isEqualTo(counts.getAndIncrement(message.source()));
            if (message.awaitsReply()) {
                message.reply(longs(sign * number));
            }
        });
    }

    @OnEveryMedium
    void aHandlerThatThrowsOrStaysSilentAnswersJustThatCall(Medium medium) {
        medium.run(2, job -> {
            ActiveMessage moody = ActiveMessage.register(job, "moody", message -> {
                long number = longAt(message.payload(), 0);
                if (number == RUN) {
                    throw new ArithmeticException("not that one");
                } else if (number != 2 * RUN) {
                    message.reply(message.payload());
                }
            });
            for (long i = 0; i < 3 * RUN && job.rank() == 0; i++) {
                Request<MemorySegment> reply = moody.call(1, longs(i));
                if (i == RUN) {
                    assertThatThrownBy(reply::await)
                            .isInstanceOf(HandlerException.class)
                            .hasMessageContaining("not that one");
                } else {
                    assertThat(reply.await().mismatch(i == 2 * RUN ? MemorySegment.NULL : longs(i)))
                            .isEqualTo(-1);
                }
            }
            job.quiesce();
        });
    }

    @OnEveryMedium
    void aCallThatTimedOutKeepsItsReplyFromLaterOnes(Medium medium) {
        CompletableFuture<Void> mayAnswer = new CompletableFuture<>();
        medium.run(2, job -> {
            ActiveMessage slow = echoThatStopsAfterARun(job, mayAnswer::join);
            if (job.rank() == 0) {
                Request<MemorySegment> late = callAfterARun(slow);
                assertThatThrownBy(() -> late.await(Duration.ZERO)).isInstanceOf(WaitTimeoutException.class);
                Request<MemorySegment> later = slow.call(1, longs(-1));
                mayAnswer.complete(null);
                assertThat(longAt(later.await(), 0)).isEqualTo(-1);
                assertThat(longAt(late.await(), 0)).isEqualTo(RUN);
            }
            job.quiesce();
        });
    }

    @OnEveryMedium
    void aDeathInARunFailsTheOpenCall(Medium medium) {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        CompletableFuture<Void> killed = new CompletableFuture<>();
        medium.run(2, job -> {
            ActiveMessage doomed = echoThatStopsAfterARun(job, () -> {
                reached.complete(null);
                killed.get();
            });
            if (job.rank() == 0) {
                assertThatThrownBy(callAfterARun(doomed)::await).isInstanceOf(PeerFailedException.class);
            } else {
                reached.join();
                Faults.kill(job);
                killed.complete(null);
            }
        });
    }

    private static ActiveMessage echoThatStopsAfterARun(Job job, Stop stop) {
        return ActiveMessage.register(job, "echo", message -> {
            if (longAt(message.payload(), 0) == RUN) {
                stop.await();
            }
            message.reply(message.payload());
        });
    }

    private static Request<MemorySegment> callAfterARun(ActiveMessage echo) {
        for (long i = 0; i < RUN; i++) {
            assertThat(longAt(echo.call(1, longs(i)).await(), 0)).isEqualTo(i);
        }
        return echo.call(1, longs(RUN));
    }

    private interface Stop {
        void await() throws Exception;
    }
}
