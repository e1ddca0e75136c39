package dev.yonder;

import java.lang.foreign.MemorySegment;

/** An active message, as its handler sees it. Valid on the handler's thread, during the call only. No method waits. */
public sealed interface Message permits ActiveMessage.View {
    /** {@return the sender's rank in the team that the handler was registered on} */
    int source();

    /**
     * {@return the payload, in 8-byte-aligned native memory} Only the handler's thread can use it, and it may throw once
     * the call has ended, so copy what must last.
     */
    MemorySegment payload();

    /** {@return whether the message came by {@link ActiveMessage#call} and has had no reply yet} */
    boolean awaitsReply();

    /**
     * Answers the caller, once, with a copy of the payload. A reply always has room. A call whose handler returns without
     * one gets an empty reply.
     *
     * @throws IllegalStateException if nobody awaits a reply
     */
    void reply(MemorySegment payload);

    /**
     * Leaves the reply to whoever holds the result, so that the handler can return and others can run. It counts as this
     * message's one reply, so an exception that the handler throws afterwards fails the job.
     *
     * @throws IllegalStateException if nobody awaits a reply
     */
    PendingReply replyLater();

    /** Sends a copy of a payload on to this same handler on a rank, as {@link ActiveMessage#send} does. */
    void send(int rank, MemorySegment payload);
}
