package dev.yonder.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** What every bootstrap does, in a job of two ranks. */
public abstract class BootstrapContract {
    protected abstract Bootstrap join(int rank);

    protected abstract void kill(int rank, String cause);

    protected static CompletableFuture<Void> fenceAside(Bootstrap bootstrap) {
        return CompletableFuture.runAsync(bootstrap::fence, Thread::startVirtualThread);
    }

    @Test
    void anyTextIsVisibleAfterTheFence() {
        Bootstrap first = join(0);
        Bootstrap second = join(1);
        String text = "a=b \n☕".repeat(2000);
        first.put("long", text);
        second.put("long", "");
        CompletableFuture<Void> fence = fenceAside(first);
        second.fence();
        fence.join();
        assertThat(second.get(0, "long")).isEqualTo(text);
        assertThat(first.get(1, "long")).isEmpty();
        assertThatThrownBy(() -> first.get(1, "absent"))
                .isInstanceOf(YonderException.class)
                .hasMessageContaining("absent");
        assertThatThrownBy(() -> first.put("long", "again")).isInstanceOf(YonderException.class);
    }

    @Test
    void anInterruptEndsNoCall() {
        CompletableFuture<Boolean> stillInterrupted = CompletableFuture.supplyAsync(
                () -> {
                    Thread.currentThread().interrupt();
                    join(0).fence();
                    return Thread.interrupted();
                },
                Thread::startVirtualThread);
        join(1).fence();
        assertThat(stillInterrupted.join()).isTrue();
    }

    @Test
    void aDeathFailsTheFenceAndReachesEarlyAndLateWatchers() throws InterruptedException {
        Bootstrap survivor = join(0);
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        survivor.watch((rank, cause) -> heard.add("early " + rank + " " + cause));
        CompletableFuture<Void> fence = fenceAside(survivor);
        kill(1, "fell over");
        assertThatThrownBy(fence::join)
                .cause()
                .isInstanceOf(PeerFailedException.class)
                .hasMessageStartingWith("rank 1 fell over");
        assertThat(heard.take()).isEqualTo("early 1 fell over");
        survivor.watch((rank, cause) -> heard.add("late " + rank + " " + cause));
        assertThat(heard.take()).isEqualTo("late 1 fell over");
    }

    @Test
    void leavingFailsTheOthersFence() {
        join(1).close();
        assertThatThrownBy(join(0)::fence)
                .isInstanceOf(PeerFailedException.class)
                .hasMessageStartingWith("rank 1 left");
    }
}
