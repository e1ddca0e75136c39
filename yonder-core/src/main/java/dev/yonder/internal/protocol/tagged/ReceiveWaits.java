package dev.yonder.internal.protocol.tagged;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.PinWait;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.memory.Loan;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The wait of a blocking receive. It either gets the message or leaves it intact for a later receive, and however it
 * ends, nothing writes to the destination afterwards. Called with no lock.
 */
final class ReceiveWaits {
    private final Engine engine;
    private final Waiting waiting;

    ReceiveWaits(Engine engine) {
        this.engine = engine;
        this.waiting = engine.waiting();
    }

    /**
     * Waits for a receive after the spin, and tells whether it ended in time. Once a large message is arriving, neither
     * the timeout nor a first interrupt ends the wait for as long as bytes keep coming.
     *
     * @param back takes, under the lock, a message that the receive had begun on
     */
    boolean await(Receive receive, long timeoutNanos, Consumer<UnexpectedMessage> back) {
        boolean over;
        try {
            over = receive.isOver()
                    || (timeoutNanos == 0 ? waiting.test(receive) : waiting.awaitAfterSpin(receive, timeoutNanos));
        } catch (RuntimeException | Error e) {
            if (withdraw(receive, back, e instanceof WaitInterruptedException)) {
                throw e;
            }
            over = true;
        }
        if (!over && withdraw(receive, back, true)) {
            return false;
        }
        receive.checkSucceeded();
        return true;
    }

    /** Tries to cancel the receive, and tells whether that worked. If not, the receive is over. */
    private boolean withdraw(Receive receive, Consumer<UnexpectedMessage> back, boolean patient) {
        PayloadFetch fetch;
        engine.lock();
        try {
            fetch = receive.fetch;
            if (fetch == null) {
                return receive.cancel();
            }
        } finally {
            engine.unlock();
        }
        return !(patient && Waiting.despiteInterrupt(() -> fetch.pull.awaitWhileProgressing(receive)))
                && leave(receive, fetch, back);
    }

    private boolean leave(Receive receive, PayloadFetch fetch, Consumer<UnexpectedMessage> back) {
        engine.run(fetch.place::forbidPinning);
        new PinWait(engine, fetch.place, receive.awaitedRank()).await();
        Loan room = roomFor(receive, fetch);
        return engine.locked(() -> {
            if (!receive.isOver() && engine.isRunning() && fetch.place.holds()) {
                back.accept(fetch.leave(room));
                return true;
            }
            if (room != null) {
                room.recall();
            }
            fetch.abandon();
            return !receive.isOver();
        });
    }

    /**
     * Allocates a buffer in which the fetch can go on. If there is no memory, the only way to keep the message is to
     * wait for it.
     */
    private @Nullable Loan roomFor(Receive receive, PayloadFetch fetch) {
        try {
            return fetch.isDirect() && engine.isRunning() ? Loan.allocateNative(fetch.bytes()) : null;
        } catch (OutOfMemoryError e) {
            waiting.awaitRegardless(Wait.until(
                    () -> receive.isOver() || !engine.isRunning(),
                    "the rest of a message that it has no room to put by"));
            return null;
        }
    }
}
