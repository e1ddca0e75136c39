package dev.yonder.collection;

import dev.yonder.Message;
import dev.yonder.MessageHandler;
import dev.yonder.data.Codec;
import dev.yonder.data.Decoder;
import dev.yonder.data.Encoder;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's tasks, and the handler through which others steal them. The rank takes the newest, which keeps the queue as short
 * as its tree is deep. A thief gets the oldest, which tend to be the largest. A call is a theft; a plain message says to stop.
 */
final class TaskQueue<T> implements MessageHandler {
    private static final int MOST_STOLEN = 1024;

    private final Codec<T> codec;
    private final ArrayDeque<T> tasks = new ArrayDeque<>();
    private boolean stopped;

    TaskQueue(Codec<T> codec) {
        this.codec = codec;
    }

    synchronized void push(T task) {
        Objects.requireNonNull(task, "task");
        if (!stopped) {
            tasks.addLast(task);
        }
    }

    synchronized @Nullable T pop() {
        return tasks.pollLast();
    }

    /** Drops all tasks, now and later. */
    synchronized void stop() {
        stopped = true;
        tasks.clear();
    }

    synchronized boolean isStopped() {
        return stopped;
    }

    @Override
    public void handle(Message message) {
        if (!message.awaitsReply()) {
            stop();
            return;
        }
        List<T> stolen = takeOlderHalf();
        Encoder out = new Encoder();
        out.writeCount(stolen.size());
        stolen.forEach(task -> codec.write(task, out));
        message.reply(out.segment());
    }

    /** Adds what another rank's handler replied, and tells whether that was anything. */
    boolean pushStolen(MemorySegment reply) {
        Decoder in = new Decoder(reply);
        int count = in.readCount(0);
        for (int i = 0; i < count; i++) {
            push(codec.read(in));
        }
        return count > 0;
    }

    private synchronized List<T> takeOlderHalf() {
        List<T> stolen = new ArrayList<>();
        for (int left = Math.min(MOST_STOLEN, Math.ceilDiv(tasks.size(), 2)); left > 0; left--) {
            stolen.add(tasks.removeFirst());
        }
        return stolen;
    }
}
