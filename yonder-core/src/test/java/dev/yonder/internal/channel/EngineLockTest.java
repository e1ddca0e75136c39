package dev.yonder.internal.channel;

import static dev.yonder.internal.runtime.Faults.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class EngineLockTest {
    private final EngineLock lock = new EngineLock();

    private void awaitNap(Thread thread) throws InterruptedException {
        await(() -> lock.equals(LockSupport.getBlocker(thread)));
    }

    @Test
    void aPollGivesWayToAThreadThatWantsTheLock() throws InterruptedException {
        AtomicBoolean served = new AtomicBoolean();
        lock.lock();
        Thread waiter = Thread.ofPlatform().start(() -> {
            lock.lock();
            served.set(true);
            lock.unlock();
        });
        awaitNap(waiter);
        assertThat(lock.isWanted()).isTrue();
        lock.unlock();

        boolean polled = lock.tryLock();
        assertThat(!polled || served.get())
                .as("the waiter came before the next poll")
                .isTrue();
        if (polled) {
            lock.unlock();
        }
        waiter.join();
    }

    /** A virtual thread with no carrier is such a one. */
    @Test
    void aFavouredThreadThatDoesNotRunKeepsNobodyOut() throws InterruptedException {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        Thread waiter =
                new Thread(() -> {
                    lock.lock();
                    lock.unlock();
                }) {
                    // It asks this first when it wakes up as the favoured one.
                    @Override
                    public boolean equals(Object other) {
                        if (Thread.currentThread().threadId() == threadId()) {
                            stuck.complete(null);
                            goOn.join();
                        }
                        return other instanceof Thread thread && thread.threadId() == threadId();
                    }

                    @Override
                    public int hashCode() {
                        return Long.hashCode(threadId());
                    }
                };
        lock.lock();
        waiter.start();
        awaitNap(waiter);
        lock.unlock();
        stuck.join();

        lock.lock();
        assertThat(lock.isHeldByCurrentThread()).isTrue();
        lock.unlock();
        goOn.complete(null);
        waiter.join();
    }
}
