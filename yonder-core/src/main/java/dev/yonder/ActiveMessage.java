package dev.yonder;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.active.ActiveMessages;
import dev.yonder.internal.protocol.active.HandlerEndpoint;
import dev.yonder.internal.protocol.active.Invocation;
import dev.yonder.internal.runtime.Rank;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A named handler on every rank of a team, and the way to send it work. The target's program takes no part: its handler runs
 * when the message arrives. {@link Team#quiesce} waits until all is handled. Every method is thread-safe.
 *
 * {@snippet :
 * LongAdder total = new LongAdder();
 * try (var add = ActiveMessage.register(job, "add", m -> total.add(m.payload().get(JAVA_LONG, 0)))) {
 *     add.send(0, MemorySegment.ofArray(new long[] {job.rank()}));
 *     job.quiesce();
 * }
 * }
 */
public final class ActiveMessage implements AutoCloseable {
    private final Engine engine;

    private final ActiveMessages messages;
    private final HandlerEndpoint endpoint;
    private final AtomicBoolean closed = new AtomicBoolean();

    private ActiveMessage(Rank rank, HandlerEndpoint endpoint) {
        this.engine = rank.engine();

        this.messages = rank.activeMessages();
        this.endpoint = endpoint;
    }

    /**
     * Registers a handler. Collective; waits. Every member gives the same name, and its own handler. A message from a faster
     * rank can reach the handler just before this call returns.
     */
    public static ActiveMessage register(Team team, String name, MessageHandler handler) {
        Objects.requireNonNull(name, "name");
        Rank rank = team.state().rank();
        return new ActiveMessage(rank, team.state().register(name, new View(rank, handler)));
    }

    /** {@return whether the calling thread is running a handler, where a call that could wait throws} */
    public static boolean inHandler() {
        return HandlerThread.isCurrent();
    }

    /**
     * Sends a payload of any size, which may be changed when this returns. Waits while the target has no room for it; in a
     * handler it never waits. Of a burst of small messages, the later ones are packed together and leave when this rank next
     * waits, or within 2 ms.
     */
    public void send(int rank, MemorySegment payload) {
        checkOpen();
        messages.send(endpoint, rank, payload);
    }

    /** Sends with no wait, and borrows the payload until the request is over, which is before the handler has run. */
    public Request<@Nullable Void> sendAsync(int rank, MemorySegment payload) {
        checkOpen();
        return Request.of(engine, messages.sendAsync(endpoint, rank, payload));
    }

    /**
     * Sends as {@link #send} does, and gives the handler's {@linkplain Message#reply reply} as a request whose result is
     * garbage-collected memory of the caller's. If the handler throws, so does the request: {@link dev.yonder.error.HandlerException}.
     */
    public Request<MemorySegment> call(int rank, MemorySegment payload) {
        checkOpen();
        Completion<MemorySegment> reply = messages.call(endpoint, rank, payload, false);
        return Request.of(engine, reply, reply::result);
    }

    /** Like {@link #call}, with the reply in a new array. That is faster for a reply of more than a few hundred bytes. */
    public Request<byte[]> callBytes(int rank, MemorySegment payload) {
        checkOpen();
        Completion<MemorySegment> reply = messages.call(endpoint, rank, payload, true);
        return Request.of(
                engine, reply, () -> (byte[]) reply.result().heapBase().orElseThrow());
    }

    /**
     * Ends this rank's sending. Never waits, and loses nothing: the handler still gets what other ranks send, and other
     * handlers of this rank may still send, until all members have closed it and then quiesced. Can be repeated.
     */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            messages.close(endpoint);
        }
    }

    private void checkOpen() {
        if (closed.get() && !messages.mayFinish(endpoint)) {
            throw new IllegalStateException("the active message '" + endpoint.name() + "' is closed");
        }
    }

    /** The handler's view of each message in turn. */
    static final class View implements HandlerEndpoint.Body, Message {

        private final ActiveMessages messages;
        private final MessageHandler handler;
        private final Invocation current;

        private View(Rank rank, MessageHandler handler) {

            this.messages = rank.activeMessages();
            this.handler = Objects.requireNonNull(handler, "handler");
            this.current = messages.invocation();
        }

        @Override
        public void handle() throws Exception {
            handler.handle(this);
        }

        @Override
        public int source() {
            return current.source();
        }

        @Override
        public MemorySegment payload() {
            return current.payload();
        }

        @Override
        public boolean awaitsReply() {
            return current.awaitsReply();
        }

        @Override
        public void reply(MemorySegment payload) {
            current.reply(payload);
        }

        @Override
        public PendingReply replyLater() {
            return new PendingReply(current.defer());
        }

        @Override
        public void send(int rank, MemorySegment payload) {
            messages.send(current.endpoint(), rank, payload);
        }
    }
}
