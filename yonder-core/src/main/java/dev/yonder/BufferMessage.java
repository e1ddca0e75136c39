package dev.yonder;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.protocol.active.ActiveMessages;
import dev.yonder.internal.protocol.active.HandlerEndpoint;
import dev.yonder.internal.protocol.zerocopy.BufferMessages;
import dev.yonder.internal.protocol.zerocopy.BufferMessages.Sent;
import dev.yonder.internal.runtime.TeamState;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An {@link ActiveMessage} that carries large buffers by reference, beside a small payload that is copied. Its handler runs
 * once, when all have arrived: on the same thread as the rank's other handlers, and in order with all of its sender's
 * active messages. If a buffer cannot arrive, the handler does not run. Every method is thread-safe.
 *
 * {@snippet :
 * MemorySegment large = Arena.ofAuto().allocate(1 << 20);
 * try (var store = BufferMessage.register(job, "store", (source, payload, buffers) -> IO.println(buffers.size()))) {
 *     store.send(0, MemorySegment.NULL, large);
 *     job.quiesce();
 * }
 * }
 */
public final class BufferMessage implements AutoCloseable {
    /** What a {@link Matcher} gives for a buffer that the runtime should find memory for. */
    public static final int NO_TAG = BufferMessages.NO_TAG;

    private final Engine engine;
    private final ActiveMessages table;
    private final BufferMessages messages;
    private final HandlerEndpoint endpoint;
    private final AtomicBoolean closed = new AtomicBoolean();

    private BufferMessage(Team team, String name, Code code) {
        TeamState state = team.state();
        this.engine = state.rank().engine();
        this.table = state.rank().activeMessages();
        this.messages = new BufferMessages(
                state.rank().zeroCopy(), state.members(), state.collectives().hosts()::hostOf, code);
        this.endpoint = state.register(Objects.requireNonNull(name, "name"), messages);
    }

    /** Takes a message whose buffers have arrived. The rules of {@link MessageHandler} apply. */
    @FunctionalInterface
    public interface Handler {
        /**
         * Handles one message. The payload, and buffers that were not posted, are native memory that is aligned to 16 bytes
         * and reused after the call.
         *
         * @param source the sender's rank in the team
         * @param buffers in the sender's order and sizes
         */
        void handle(int source, MemorySegment payload, List<MemorySegment> buffers) throws Exception;
    }

    /** Says where the buffers of an announced message should land. The rules of {@link MessageHandler} apply. */
    @FunctionalInterface
    public interface Matcher {
        /**
         * Gives the tag with which a buffer's destination was or will be {@linkplain #post posted}, or {@link #NO_TAG}. If
         * another buffer is in flight with that tag, this message fails at its sender.
         */
        int tag(int source, MemorySegment payload, int index, long bytes) throws Exception;
    }

    /**
     * The root's two completions of a broadcast.
     *
     * @param reusable over when the buffers may be changed
     * @param delivered over when every member has them
     */
    public record Broadcast(Request<@Nullable Void> reusable, Request<@Nullable Void> delivered) {}

    /** Registers, as {@link ActiveMessage#register} does, a handler whose buffers land in the runtime's memory. Collective; waits. */
    public static BufferMessage register(Team team, String name, Handler handler) {
        return register(team, name, (_, _, _, _) -> NO_TAG, handler);
    }

    /** Registers a handler whose buffers land where a matcher says. Collective; waits. Members may differ in form. */
    public static BufferMessage register(Team team, String name, Matcher matcher, Handler handler) {
        Code code = new Code(Objects.requireNonNull(matcher, "matcher"), Objects.requireNonNull(handler, "handler"));
        return new BufferMessage(team, name, code);
    }

    /** Sends, and waits until the receiver has taken the buffers. An interrupt takes back those that it has not. */
    public void send(int rank, MemorySegment payload, MemorySegment... buffers) {
        messages.send(open(), member(rank), payload, List.of(buffers));
    }

    /** Sends with no wait. Gives a request for each buffer, which is borrowed until that request is over. */
    public List<Request<@Nullable Void>> sendAsync(int rank, MemorySegment payload, MemorySegment... buffers) {
        return messages.sendAsync(open(), member(rank), payload, List.of(buffers)).buffers().stream()
                .map(buffer -> Request.of(engine, buffer))
                .toList();
    }

    /**
     * Sends to every other member, along a tree that enters each host once, and waits until all have the buffers. Not
     * collective. An interrupt takes back what has not been taken.
     */
    public void broadcast(MemorySegment payload, MemorySegment... buffers) {
        messages.send(open(), BufferMessages.EVERYONE, payload, List.of(buffers));
    }

    /** Like {@link #broadcast} with no wait. It borrows the buffers until they are {@linkplain Broadcast#reusable reusable}. */
    public Broadcast broadcastAsync(MemorySegment payload, MemorySegment... buffers) {
        Sent sent = messages.sendAsync(open(), BufferMessages.EVERYONE, payload, List.of(buffers));
        return new Broadcast(Request.of(engine, sent.allBuffers()), Request.of(engine, sent.delivery()));
    }

    /**
     * Supplies the destination of the next buffer that the matcher gives this tag, before, during or after that call. Never
     * waits. The destination is borrowed until the request is over: when the data is at its start and, in a broadcast, has
     * been passed on. The handler runs after that. A destination that is too small fails, and the message waits on.
     *
     * @param tag not negative
     * @throws IllegalStateException if an earlier post with this tag is not over
     */
    public Request<@Nullable Void> post(int tag, MemorySegment destination) {
        return Request.of(engine, messages.post(tag, destination));
    }

    /** Ends this rank's sending, as {@link ActiveMessage#close} does. Posts still work. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            table.close(endpoint);
        }
    }

    private int member(int rank) {
        if (rank < 0 || rank >= endpoint.members().size()) {
            throw endpoint.members().noSuchRank(rank);
        }
        return rank;
    }

    private HandlerEndpoint open() {
        if (closed.get() && !table.mayFinish(endpoint)) {
            throw new IllegalStateException("the buffer message '" + endpoint.name() + "' is closed");
        }
        return endpoint;
    }

    private record Code(Matcher matcher, Handler handler) implements BufferMessages.Receiver {
        @Override
        public int tag(int source, MemorySegment payload, int index, long bytes) throws Exception {
            return matcher.tag(source, payload, index, bytes);
        }

        @Override
        public void handle(int source, MemorySegment payload, List<MemorySegment> buffers) throws Exception {
            handler.handle(source, payload, buffers);
        }
    }
}
