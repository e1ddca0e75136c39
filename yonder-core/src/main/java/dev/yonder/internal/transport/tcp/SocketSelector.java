package dev.yonder.internal.transport.tcp;

import dev.yonder.error.YonderException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** A lane's selector, shared by the threads that poll under the engine lock and the one that sleeps without it. */
final class SocketSelector implements AutoCloseable {
    /** The owner of a channel, which is called when the channel is ready. */
    interface Handler {
        void ready(int operations);
    }

    private static final long NANOS_PER_MILLI = 1_000_000;

    private static final long SHORTEST_INTERVAL_NANOS = 200_000;
    private static final long LONGEST_INTERVAL_NANOS = 16 * SHORTEST_INTERVAL_NANOS;

    private final Selector selector;
    private final ReentrantLock selecting = new ReentrantLock();
    private final List<SelectionKey> selected = new ArrayList<>();
    private final Consumer<SelectionKey> collect = selected::add;
    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private volatile boolean asleep;
    private volatile boolean woken;
    private volatile boolean due;
    private volatile long intervalNanos = SHORTEST_INTERVAL_NANOS;
    private long lastDispatchNanos = System.nanoTime();

    SocketSelector() throws IOException {
        selector = Selector.open();
    }

    SelectionKey register(SelectableChannel channel, int operations, Handler handler) throws ClosedChannelException {
        SelectionKey key = channel.register(selector, operations, handler);
        changed();
        return key;
    }

    void watch(SelectionKey key, int operations) {
        int before = key.interestOps();
        if (operations != before) {
            key.interestOps(operations);
            if ((operations & ~before) != 0) {
                changed();
            }
        }
    }

    /** Closes a channel. Its descriptor is freed by the next selection. */
    void close(SelectionKey key) {
        Sockets.close(key.channel());
        changed();
    }

    /**
     * Whether a poll that reads its sockets directly should also {@link #dispatch}, to find new connections and room to
     * write. That is at once after a sleep, and less and less often while nothing is found.
     */
    boolean isDue(long nowNanos) {
        return due || nowNanos - lastDispatchNanos >= intervalNanos;
    }

    /**
     * Serves the channels that are ready. If the sleeper has the selector, this does nothing: whatever is ready ends
     * its sleep, and the next call finds it.
     */
    void dispatch() {
        if (!selecting.tryLock()) {
            return;
        }
        try {
            due = false;
            selected.clear();
            selector.selectNow(collect);
            lastDispatchNanos = System.nanoTime();
            intervalNanos =
                    selected.isEmpty() ? Math.min(2 * intervalNanos, LONGEST_INTERVAL_NANOS) : SHORTEST_INTERVAL_NANOS;
            for (int i = 0; i < selected.size(); i++) {
                SelectionKey key = selected.get(i);
                if (key.isValid()) {
                    ((Handler) key.attachment()).ready(key.readyOps());
                }
            }
            for (Runnable action = posted.poll(); action != null; action = posted.poll()) {
                action.run();
            }
        } catch (IOException e) {
            throw failure(e);
        } finally {
            selecting.unlock();
        }
    }

    /** Has the next {@link #dispatch} run an action. Any thread may call this. */
    void post(Runnable action) {
        posted.add(action);
        wake();
    }

    void sleep(long timeoutNanos) {
        selecting.lock();
        try {
            // Partner of changed(): either it sees this flag, or the selection sees its change.
            asleep = true;
            // A dispatch may have used up the selector's own wake-up, so wake() leaves a flag as well.
            if (!woken && timeoutNanos > 0) {
                selector.select(key -> {}, Math.ceilDiv(timeoutNanos, NANOS_PER_MILLI));
            }
        } catch (IOException e) {
            throw failure(e);
        } finally {
            woken = false;
            asleep = false;
            due = true;
            selecting.unlock();
        }
    }

    void wake() {
        woken = true;
        selector.wakeup();
    }

    /** Closes the selector and every channel. */
    @Override
    public void close() {
        if (selector.isOpen()) {
            selector.keys().forEach(key -> Sockets.close(key.channel()));
            Sockets.close(selector);
        }
    }

    /** A selection that is under way does not notice changes to its keys. */
    private void changed() {
        intervalNanos = SHORTEST_INTERVAL_NANOS;
        if (asleep) {
            selector.wakeup();
        }
    }

    private static YonderException failure(IOException cause) {
        return new YonderException("cannot wait for TCP sockets: " + cause.getMessage(), cause);
    }
}
