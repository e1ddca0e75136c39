package dev.yonder;

import dev.yonder.data.Codec;
import dev.yonder.data.Layout;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.CollectedMemory;
import dev.yonder.internal.protocol.tagged.Receives.Claim;
import dev.yonder.internal.runtime.worker.Worker;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A tagged message that {@link Team#claim} took out of matching, so that no other thread can receive it. Receive it once, on
 * any thread. A buffer that is too small throws {@link dev.yonder.error.MessageTooLargeException}, and by default the message
 * stays. Closing the team drops a message that was not received.
 */
public final class ClaimedMessage {
    private final Worker worker;
    private final Engine engine;
    private final Claim claim;

    ClaimedMessage(Worker worker, Claim claim) {
        this.worker = worker;
        this.engine = worker.engine();
        this.claim = claim;
    }

    /** {@return the message's sender, tag and length} */
    public Received envelope() {
        return Received.of(claim.envelope());
    }

    /** Waits until the message is in the start of the buffer. */
    public Received receive(MemorySegment into) {
        return Received.of(claim.receive(into, null));
    }

    /** Waits until the message is in the places of the buffer that a layout covers. */
    public Received receive(MemorySegment into, Layout layout) {
        return Received.of(claim.receive(into, layout));
    }

    /** Waits until the message is in the start of a GPU buffer. */
    public Received receive(GpuBuffer into) {
        return Received.of(worker.gpuMessages().receives().receive(claim, into.region));
    }

    /** Waits for the message, and gives its value. */
    public <T> T receive(Codec<T> codec) {
        Objects.requireNonNull(codec, "codec");
        // A message that no array can hold gets an empty one, so that the receive throws MessageTooLargeException.
        long length = envelope().bytes();
        byte[] bytes = new byte[length > Integer.MAX_VALUE - 8 ? 0 : (int) length];
        return ValueOperations.decode(
                bytes, receive(MemorySegment.ofArray(bytes)).rank(), codec);
    }

    /**
     * Waits for the message, and gives it in new native memory that is aligned for every type and that the garbage collector frees.
     * If there is no room, the message stays claimed.
     */
    public MemorySegment receiveSegment() {
        MemorySegment memory = CollectedMemory.alone(envelope().bytes());
        receive(memory);
        return memory;
    }

    /** Receives with no wait, and borrows the buffer until the request is over. */
    public Request<Received> receiveAsync(MemorySegment into) {
        return Request.ofReceive(engine, claim.receiveAsync(into, null));
    }

    /** Receives into a layout with no wait, and borrows the buffer until the request is over. */
    public Request<Received> receiveAsync(MemorySegment into, Layout layout) {
        return Request.ofReceive(engine, claim.receiveAsync(into, layout));
    }
}
