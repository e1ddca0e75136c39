package dev.yonder.internal.protocol.tagged;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Waiting;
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
        int jobRank = receives.check(source, tag, into, null);
        Completion.Plain rest = sends.start(target, sendTag, data, false);
        if (rest == null) {
            return receives.receiveChecked(jobRank, tag, into, null, Waiting.FOREVER, reader);
        }
        Envelope received;
        try {
            received = receives.receiveTentatively(jobRank, tag, into);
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
