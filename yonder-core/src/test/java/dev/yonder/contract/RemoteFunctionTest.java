package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.PendingReply;
import dev.yonder.RemoteFunction;
import dev.yonder.Request;
import dev.yonder.data.Codec;
import dev.yonder.error.HandlerException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RemoteFunctionTest {
    private static final Codec<Repeat> REPEATS = Codec.of(Repeat.class);
    private static final Codec<String> STRINGS = Codec.of(String.class);

    private record Repeat(String text, int times) {
        String apply() {
            return text.repeat(times);
        }
    }

    @OnEveryMedium
    void aServiceWaitsForAnotherRankAndPassesOnItsFailure(Medium medium) {
        medium.run(3, job -> {
            int next = (job.rank() + 1) % 3;
            try (var repeat = RemoteFunction.register(job, "repeat", REPEATS, STRINGS, Repeat::apply);
                    var relay = RemoteFunction.registerDeferred(
                            job, "relay", REPEATS, STRINGS, argument -> repeat.call(next, argument))) {
                assertThat(repeat.call(next, new Repeat("ab", 2)).join()).isEqualTo("abab");
                Request<String> request = repeat.callAsync(next, new Repeat("c", 3));
                assertThat(request.await()).isEqualTo("ccc");
                assertThat(request.isDone()).isTrue();
                assertThat(relay.call(next, new Repeat("ab", 50_000)).join()).isEqualTo("ab".repeat(50_000));
                assertThatThrownBy(relay.call(next, new Repeat("ab", -1))::join)
                        .cause()
                        .isInstanceOf(HandlerException.class)
                        .hasMessageContainingAll("'relay'", "'repeat'", "count is negative");
                job.barrier();
            }
        });
    }

    @OnEveryMedium
    void aLateReplyHoldsUpNoOtherCall(Medium medium) {
        CompletableFuture<String> slow = new CompletableFuture<>();
        medium.run(2, job -> {
            try (var read = RemoteFunction.registerDeferred(
                    job,
                    "read",
                    STRINGS,
                    STRINGS,
                    name -> name.isEmpty() ? slow : CompletableFuture.completedFuture(name))) {
                if (job.rank() == 0) {
                    CompletableFuture<String> first = read.call(1, "");
                    assertThat(read.call(1, "quick").join()).isEqualTo("quick");
                    assertThat(first).isNotDone();
                    slow.complete("late");
                    assertThat(first.join()).isEqualTo("late");
                }
            }
        });
    }

    @Test
    void aNullResultIsNamed() {
        Medium.SHM.run(1, job -> {
            try (var nothing = RemoteFunction.register(job, "nothing", STRINGS, STRINGS, _ -> null)) {
                assertThatThrownBy(nothing.call(0, "x")::join).hasMessageContaining("the function's result is null");
            }
        });
    }

    @Test
    void aDeathFailsACallThatWasPutOff() {
        CompletableFuture<String> called = new CompletableFuture<>();
        Medium.SHM.run(2, job -> {
            var never = RemoteFunction.registerDeferred(job, "never", STRINGS, STRINGS, argument -> {
                called.complete(argument);
                return new CompletableFuture<String>();
            });
            if (job.rank() == 1) {
                called.join();
                Faults.kill(job);
            } else {
                assertThatThrownBy(never.call(1, "x")::join).hasCauseInstanceOf(PeerFailedException.class);
                assertThatThrownBy(never.call(1, "x")::join).hasCauseInstanceOf(PeerFailedException.class);
            }
        });
    }

    @Test
    void aPendingReplyIsGivenOnce() {
        Medium.SHM.run(1, job -> {
            CompletableFuture<PendingReply> pending = new CompletableFuture<>();
            try (var message = ActiveMessage.register(job, "later", call -> pending.complete(call.replyLater()))) {
                var request = message.call(0, MemorySegment.NULL);
                pending.join().reply(MemorySegment.ofArray(new byte[3]));
                assertThatIllegalStateException()
                        .isThrownBy(() -> pending.join().fail(new Exception()));
                assertThat(request.await().byteSize()).isEqualTo(3);
            }
        });
    }
}
