package dev.yonder.internal.channel;

import dev.yonder.internal.memory.RawMemory;
import java.util.function.BooleanSupplier;

/** Flow control of one metered kind of traffic with one peer, in both directions. Guarded by the engine lock. */
interface FlowControl {
    /** The type of the frames that the two ends exchange: word 0 is the traffic and a signal, word 1 a value. */
    int SIGNAL = FrameTable.CHANNEL;

    static void signal(Peer peer, int traffic, int signal, int value) {
        peer.force(Traffic.CONTROL, SIGNAL, 2, 0)
                .word(Frame.pair(traffic, signal))
                .word(value)
                .end();
    }

    /** Hands a signal to the flow that it is for. */
    static void dispatch(Frame frame) {
        int traffic = Frame.high(frame.word(0));
        if (traffic < Traffic.FIRST_METERED || traffic >= Traffic.COUNT) {
            throw frame.malformed("controls the flow of traffic " + traffic);
        }
        frame.peer().flow(traffic).signalled(Frame.low(frame.word(0)), (int) frame.word(1), frame);
    }

    /** Whether a frame of this cost may be sent now. After a refusal, the flow schedules a retry once it has credit. */
    boolean maySend(int cost);

    /** Whether {@link #maySend} may be asked about a frame above the eager limit. */
    default boolean takesMedium() {
        return false;
    }

    /** Charges the sender for a frame that lies at this offset and is about to be committed. */
    void sent(int id, RawMemory memory, long offset, int bytes);

    /** Whether every frame sent so far is sure to be accepted, so that none may have to be sent again. */
    boolean isSettled();

    /** Gives a test of whether the frames sent so far are beyond being refused and sent again. */
    default BooleanSupplier whetherTaken() {
        return () -> true;
    }

    /** Whether the frames that are packed now were sent before. */
    default boolean isResending() {
        return false;
    }

    /** Decides whether to accept an arrived frame. The sender will send a refused frame again. */
    boolean admit(Frame frame);

    /** Frees the room of a frame that was admitted. */
    void release(int cost);

    /** Sends the sender any credit or acknowledgement that is due. */
    void acknowledge();

    void signalled(int signal, int value, Frame frame);

    /** Runs about ten times a second. */
    void inspect();

    void peerDied();

    /** Makes the flows of one rank, which share its pools. */
    interface Policy {
        FlowControl open(Peer peer, int traffic);
    }
}
