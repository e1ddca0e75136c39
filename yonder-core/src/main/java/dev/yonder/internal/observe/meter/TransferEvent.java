package dev.yonder.internal.observe.meter;

import dev.yonder.data.TransferPath;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** The event of one transfer. It is off unless a recording enables it, since a program may make millions a second. */
@Name("dev.yonder.Transfer")
@Label("Transfer")
@Category("Yonder")
@Description("One operation between two ranks")
@Enabled(false)
@StackTrace(false)
final class TransferEvent extends Event {
    private static final EventType TYPE = EventType.getEventType(TransferEvent.class);

    @Label("Rank")
    int rank;

    @Label("Peer")
    int peer;

    @Label("Path")
    String path = "";

    @Label("Bytes")
    @DataAmount
    long bytes;

    @Label("Fetched")
    @Description("Whether the bytes came from the peer")
    boolean fetched;

    static boolean isWanted() {
        return TYPE.isEnabled();
    }

    static void record(int rank, int peer, TransferPath path, long bytes, boolean fetched) {
        TransferEvent event = new TransferEvent();
        event.rank = rank;
        event.peer = peer;
        event.path = path.name();
        event.bytes = bytes;
        event.fetched = fetched;
        event.commit();
    }
}
