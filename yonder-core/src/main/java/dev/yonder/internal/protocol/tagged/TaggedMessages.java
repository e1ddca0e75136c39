package dev.yonder.internal.protocol.tagged;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.memory.Spans;
import java.lang.foreign.MemorySegment;

/** One team's tagged messages, as its threads use them. Ranks are the team's. */
public record TaggedMessages(Sends sends, Receives receives) {
    /** Any source or any tag. */
    public static final int ANY = MatchTable.ANY;

    /** Sends and receives at once, so that neither waits for the other. */
    public <R> R sendAndReceive(
            int target,
            int sendTag,
            MemorySegment data,
            int source,
            int tag,
            MemorySegment into,
            Envelope.Reader<R> reader) {
        HandlerThread.refuse("sendAndReceive");
        Object base = Spans.base(into);
        long address = into.address();
        long bytes = into.byteSize();
        // Nothing is sent if the receive's arguments are wrong.
        int sender = receives.check(source, tag, base, bytes, null);
        Completion.Plain rest =
                sends.start(target, sendTag, Spans.base(data), data.address(), data.byteSize(), false, true);
        return rest == null
                ? receives.postAndSpin(sender, tag, base, address, bytes, null, Waiting.FOREVER, reader)
                : receiveDuring(rest, source, tag, base, address, bytes, reader);
    }

    /** Receives while a send is under way, and then finishes the send. */
    private <R> R receiveDuring(
            Completion.Plain rest,
            int source,
            int tag,
            Object base,
            long address,
            long bytes,
            Envelope.Reader<R> reader) {
        MemorySegment into;
        Envelope received;
        try {
            into = Spans.segment(base, address, bytes);
            received = receives.receiveTentatively(source, tag, into);
        } catch (RuntimeException | Error e) {
            sends.leave(rest);
            throw e;
        }
        try {
            sends.finish(rest);
        } catch (WaitInterruptedException e) {
            // Do not throw: the receive is done and the send goes on from a copy. The thread stays interrupted.
        } catch (RuntimeException | Error e) {
            receives.putBack(received, into);
            throw e;
        }
        return reader.read(received.rank(), received.tag(), received.bytes());
    }
}
