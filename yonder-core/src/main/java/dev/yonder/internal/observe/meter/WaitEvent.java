package dev.yonder.internal.observe.meter;

import java.util.function.BooleanSupplier;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;

@Name("dev.yonder.Wait")
@Label("Wait")
@Category("Yonder")
@Description("A thread waited in a call of Yonder")
@Threshold("1 ms")
final class WaitEvent extends Event {
    private static final EventType TYPE = EventType.getEventType(WaitEvent.class);

    @Label("Rank")
    int rank;

    @Label("Peer")
    @Description("The rank that was awaited when the wait began, or -1")
    int peer;

    @Label("Waited For")
    String waitedFor = "";

    static boolean isWanted() {
        return TYPE.isEnabled();
    }

    static boolean record(int rank, int peer, String description, BooleanSupplier wait) {
        WaitEvent event = new WaitEvent();
        event.rank = rank;
        event.peer = peer;
        event.waitedFor = description;
        event.begin();
        try {
            return wait.getAsBoolean();
        } finally {
            event.commit();
        }
    }
}
