package dev.yonder.simulated;

import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static dev.yonder.simulated.Player.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.ActiveMessage;
import dev.yonder.ClaimedMessage;
import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.LocalBuffer;
import dev.yonder.Received;
import dev.yonder.RemoteBuffer;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Guarantee 14, at every wait and allocation: a call of rank 0 that throws has done nothing, so that repeating it gives the right
 * result, or else it has broken its object, which then says so. Its buffers are free either way.
 */
@Timeout(600)
class InjectedCallTest {
    private static final int SMALL = 200;

    /** More than a simulated link holds. */
    private static final int LARGE = 300_000;

    private static final Duration LONG = Duration.ofSeconds(20);
    private static final JobOptions TIGHT = JobOptions.defaults()
            .with("yonder.transport", "sim")
            .with("yonder.message.eager", "256")
            .with("yonder.flow.peer", "2k")
            .with("yonder.flow.pool", "2k");

    private static void sweep(Injection.Program program) {
        assertThat(Injection.sweep(2, TIGHT, program)).isPositive();
    }

    private static MemorySegment room(long bytes) {
        return MemorySegment.ofArray(new byte[(int) bytes]);
    }

    enum Form {
        PLAIN((job, into) -> job.receive(1, Team.ANY_TAG, into)),
        TIMED((job, into) -> job.receive(1, Team.ANY_TAG, into, LONG)),
        CONFINED((job, into) -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment own = arena.allocate(into.byteSize());
                job.receive(1, Team.ANY_TAG, own);
                into.copyFrom(own);
            }
        }),
        LAYOUT((job, into) -> job.receive(1, Team.ANY_TAG, into, Layout.contiguous(DataType.BYTE, into.byteSize()))),
        ARRAY((job, into) -> into.copyFrom(MemorySegment.ofArray(job.receiveBytes(1, Team.ANY_TAG))));

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
        final BiConsumer<Job, MemorySegment> receive;

        Form(BiConsumer<Job, MemorySegment> receive) {
            this.receive = receive;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReceiveThatThrowsHasTakenNothing(Form form) {
        int[] sizes = {LARGE, SMALL, LARGE};
        sweep((job, injection) -> {
            List<MemorySegment> givenUp = new ArrayList<>();
            for (int i = 0; i < sizes.length; i++) {
                if (job.rank() == 1) {
                    job.send(0, i, random(i, sizes[i]));
                    continue;
                }
                MemorySegment into = room(sizes[i]);
                for (MemorySegment[] next = {into};
                        injection.attempt(() -> form.receive.accept(job, next[0])) != null;
                        next[0] = into) {
                    givenUp.add(into.fill((byte) 0));
                    into = room(sizes[i]);
                }
                expect(into, random(i, sizes[i]));
            }
            givenUp.forEach(buffer -> expect(buffer, room(buffer.byteSize())));
        });
    }

    @Test
    void aClaimedMessageCanBeReceivedAgain() {
        sweep((job, injection) -> {
            if (job.rank() == 1) {
                job.send(0, 0, random(1, LARGE));
                return;
            }
            ClaimedMessage message = injection.repeatFor(() -> job.claim(1, 0));
            MemorySegment into = room(LARGE);
            injection.repeat(() -> message.receive(into, Layout.contiguous(DataType.BYTE, LARGE)));
            expect(into, random(1, LARGE));
        });
    }

    @Test
    void sendAndReceiveThatThrowsLeavesItsMessage() {
        sweep((job, injection) -> {
            if (job.rank() == 1) {
                job.send(0, 0, random(1, SMALL));
                drain(job, new ArrayList<>());
                return;
            }
            MemorySegment into = room(SMALL);
            MemorySegment data = random(0, LARGE);
            if (injection.attempt(() -> job.sendAndReceive(1, 0, data, 1, 0, into)) != null) {
                job.receive(1, 0, into.fill((byte) 0));
            }
            data.fill((byte) 0);
            expect(into, random(1, SMALL));
            job.send(1, Integer.MAX_VALUE, room(0));
        });
    }

    /** Receives up to the last tag, checks each message against its tag, and notes those that came whole. */
    private static void drain(Job job, List<Integer> whole) {
        MemorySegment into = room(LARGE);
        while (true) {
            try {
                Received message = job.receive(0, Team.ANY_TAG, into);
                if (message.tag() == Integer.MAX_VALUE) {
                    return;
                }
                expect(into.asSlice(0, message.bytes()), random(message.tag(), (int) message.bytes()));
                whole.add(message.tag());
            } catch (YonderException e) {
                assertThat(e).hasMessageContaining("took the source back");
            }
        }
    }

    @Test
    void aSendArrivesOnceIfItReturnsOrIsInterruptedAndElseNotAtAll() {
        sweep((job, injection) -> {
            List<Integer> whole = new ArrayList<>();
            if (job.rank() == 1) {
                drain(job, whole);
            }
            for (int tag = 0; job.rank() == 0 && tag < 12; tag++) {
                MemorySegment data = random(tag, tag % 11 == 0 ? LARGE : SMALL);
                int own = tag;
                Throwable thrown = injection.attempt(() -> job.send(1, own, data));
                data.fill((byte) 0);
                if (thrown == null || thrown instanceof WaitInterruptedException) {
                    whole.add(tag);
                }
            }
            if (job.rank() == 0) {
                job.send(1, Integer.MAX_VALUE, room(0));
            }
            int[] own = whole.stream().mapToInt(Integer::intValue).toArray();
            assertThat(job.allGather(own))
                    .hasSize(2 * own.length)
                    .startsWith(own)
                    .endsWith(own);
        });
    }

    @Test
    void anActiveMessageIsHandledLikewiseAndARequestCanBeAwaitedAgain() {
        sweep((job, injection) -> {
            List<Long> handled = new CopyOnWriteArrayList<>();
            List<Long> sent = new ArrayList<>();
            ActiveMessage echo = ActiveMessage.register(job, "echo", message -> {
                expect(message.payload(), random(1, (int) message.payload().byteSize()));
                if (message.awaitsReply()) {
                    message.reply(message.payload());
                } else {
                    handled.add(message.payload().byteSize());
                }
            });
            for (int i = 0; job.rank() == 0 && i < 10; i++) {
                MemorySegment data = random(1, (i == 9 ? LARGE : SMALL) + i);
                Throwable thrown = injection.attempt(() -> echo.send(1, data));
                data.fill((byte) 0);
                if (thrown == null || thrown instanceof WaitInterruptedException) {
                    sent.add(data.byteSize());
                }
            }
            if (job.rank() == 0) {
                Request<MemorySegment> call = echo.call(1, random(1, SMALL));
                expect(injection.repeatFor(() -> call.await(LONG)), random(1, SMALL));
            }
            job.quiesce();
            assertThat(job.allReduceLong(Op.SUM, sent.size() - handled.size())).isZero();
        });
    }

    @Test
    void anUpdateTakesEffectOnceOrItsPartIsGivenUp() {
        long[] ones = new long[80];
        Arrays.fill(ones, 1);
        sweep((job, injection) -> {
            try (Window window = Window.allocate(job, 1024)) {
                boolean usable = job.rank() != 0 || update(window, injection, ones);
                if (job.rank() == 0) {
                    injection.repeat(() -> window.flush(1));
                }
                if (job.allReduceInt(Op.MIN, usable ? 1 : 0) == 1 && job.rank() == 1) {
                    assertThat(window.getLong(1, 0)).isEqualTo(20);
                    assertThat(window.getLong(1, 79 * Long.BYTES)).isEqualTo(2);
                    assertThat(window.getLong(1, 1000)).isEqualTo(2);
                }
            }
        });
    }

    private static boolean update(Window window, Injection injection, long[] ones) {
        try {
            assertThat(injection.repeatFor(() -> window.fetchAndOpLong(1, 0, Op.SUM, 1)))
                    .isZero();
            injection.repeat(() -> window.accumulateLong(1, 0, Op.SUM, 1));
            injection.repeat(() -> window.accumulate(1, 0, Op.SUM, DataType.LONG, longs(ones), Signal.add(1000, 1)));
            long[] earlier = new long[ones.length];
            injection.repeat(() -> window.getAccumulate(1, 0, Op.SUM, DataType.LONG, longs(ones), longs(earlier)));
            assertThat(earlier).startsWith(3, 1).endsWith(1);
            assertThat(injection.repeatFor(() -> window.compareAndExchangeLong(1, 0, 4, 20)))
                    .isEqualTo(4);
            injection.repeat(() -> window.signal(1, Signal.add(1000, 1)));
            return true;
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("may or may not take effect");
            return false;
        }
    }

    @Test
    void putsGetsLocksAndEpochsCanBeRepeated() {
        sweep((job, injection) -> {
            try (Window window = Window.allocate(job, LARGE + Long.BYTES)) {
                if (job.rank() == 0) {
                    Epoch epoch = injection.repeatFor(() -> window.lock(1));
                    injection.repeat(() -> window.put(1, 0, random(1, LARGE)));
                    injection.attempt(epoch::close);
                    injection.repeat(() -> window.flush(1));
                    Optional<Epoch> shared = injection.repeatFor(() -> window.tryLockShared(1, LONG));
                    MemorySegment into = room(LARGE);
                    injection.repeat(() -> window.get(1, 0, into));
                    expect(into, random(1, LARGE));
                    shared.ifPresent(Epoch::close);
                    injection.repeat(() -> window.start(1));
                    window.complete();
                    injection.repeat(() -> window.awaitLong(LARGE, Comparison.EQUAL, 1, LONG));
                } else {
                    window.post(0);
                    window.awaitComplete();
                    window.lock(1).close();
                    window.signal(0, Signal.set(LARGE, 1));
                }
            }
        });
    }

    @Test
    void transfersOfARemoteBufferCanBeRepeated() {
        sweep((job, injection) -> {
            if (job.rank() == 1) {
                try (LocalBuffer own = LocalBuffer.allocate(job, LARGE)) {
                    own.memory().copyFrom(random(1, LARGE));
                    job.send(0, 0, own.descriptor());
                    job.quiesce();
                    expect(own.memory(), random(2, LARGE));
                }
                return;
            }
            RemoteBuffer remote = RemoteBuffer.of(job, MemorySegment.ofArray(job.receiveBytes(1, 0)));
            MemorySegment into = room(LARGE);
            injection.repeat(() -> remote.get(into));
            expect(into, random(1, LARGE));
            injection.repeat(() -> remote.put(random(2, LARGE)));
            job.quiesce();
        });
    }

    @Test
    void aRepeatedCollectiveIsRightOrReportsItsBrokenTeam() {
        sweep((job, injection) -> {
            try (Team team = job.duplicate()) {
                for (long step = 1; step <= 2; step++) {
                    long own = step * 100;
                    long[] many = new long[5000];
                    Runnable scalar =
                            () -> assertThat(team.allReduceLong(Op.SUM, own)).isEqualTo(2 * own);
                    Runnable uneven =
                            () -> assertThat(team.allGather(new long[] {own})).containsExactly(own, own);
                    Runnable large = () -> {
                        Arrays.fill(many, own);
                        team.allReduce(Op.SUM, many);
                        assertThat(many).containsOnly(2 * own);
                    };
                    List.of(scalar, uneven, large).forEach(job.rank() == 0 ? injection::repeat : Runnable::run);
                }
            } catch (YonderException e) {
                assertThat(e).hasMessageContaining("rank 0 gave up");
            }
        });
    }
}
