package dev.yonder.internal.protocol.collective;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.protocol.active.ActiveMessages;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.protocol.team.MessageCounts;

/**
 * Waits until no active message between a team's members is in flight, by the four-counter method. A first all-reduce
 * sums the messages handled, and a second sums those sent. Both counts only grow, and handled never exceeds sent. So if
 * the two sums are equal, then between the all-reduces no message was in flight and no handler was running that could
 * send more.
 */
public final class Quiescence {
    private final Engine engine;
    private final ActiveMessages messages;
    private final MessageCounts messageCounts;

    public Quiescence(Engine engine, ActiveMessages messages, MessageCounts messageCounts) {
        this.engine = engine;
        this.messages = messages;
        this.messageCounts = messageCounts;
    }

    public void await(Collectives team, Collective call) {
        Members members = team.members();
        team.lock(call);
        try {
            Runnable sweep = messages.sweep(members);
            long handled;
            do {
                engine.waiting().await(messages.caughtUp(members));
                handled = sum(team, call, engine.locked(() -> messageCounts.handledFrom(members)));
            } while (sum(team, Collective.SECOND_COUNT, engine.locked(() -> messageCounts.sentTo(members))) != handled);
            sweep.run();
        } catch (RuntimeException | Error e) {
            team.abandon(call, e);
            throw e;
        } finally {
            team.unlock();
        }
    }

    private static long sum(Collectives team, Collective call, long count) {
        return team.allReduce(call, Op.SUM, DataType.LONG, count);
    }
}
