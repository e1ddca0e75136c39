package dev.yonder.internal.runtime.monitoring;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.observe.status.RemoteRankStatus;
import dev.yonder.internal.platform.Linux;
import java.util.ArrayList;
import java.util.List;

/**
 * The frames by which one rank asks all others what they are doing, for {@code yonder status}. They do not count as
 * progress, so a query does not hide a deadlock. Guarded by the engine lock.
 */
public final class StatusFrames implements FrameTable.Handler {
    /** Its word is the query's number. */
    static final int ASK = FrameTable.RUNTIME + 56;

    /** Its words are the query's number, and 1 if more pieces follow. Its payload is a piece of the answer. */
    private static final int ANSWER = ASK + 1;

    private final Engine engine;
    private final RankInspector inspector;
    private final List<RemoteStatusQuery> open = new ArrayList<>();
    private long queries;

    public StatusFrames(Engine engine, RankInspector inspector) {
        this.engine = engine;
        this.inspector = inspector;
        engine.frames().register(ASK, this);
        engine.frames().register(ANSWER, this);
    }

    /** Asks every rank, and puts the answers into words. It takes a few seconds if one is silent. With no lock. */
    public List<String> gather(long uptimeNanos) {
        RemoteStatusQuery query = engine.locked(() -> {
            open.add(new RemoteStatusQuery(engine, ++queries));
            return open.getLast();
        });
        try {
            return query.run(ownAnswer(), uptimeNanos);
        } finally {
            engine.run(() -> open.remove(query));
        }
    }

    @Override
    public void handle(Frame frame) {
        int source = frame.source();
        long number = frame.word(0);
        if (frame.type() == ASK) {
            // Taking stack traces is too slow for a frame handler, so another thread answers.
            engine.threads().start("yonder-status-answer", () -> answer(source, number));
            return;
        }
        for (RemoteStatusQuery query : open) {
            if (query.number() == number) {
                query.hear(source, frame.text(), frame.word(1) != 0);
            }
        }
    }

    private void answer(int asker, long number) {
        try {
            String text = ownAnswer().encode();
            engine.run(() -> {
                for (int start = 0; start < text.length() && !engine.isClosed(); start += engine.largestPayload()) {
                    int end = Math.min(text.length(), start + engine.largestPayload());
                    engine.peer(asker)
                            .postStatus(ANSWER, text.substring(start, end), number, end < text.length() ? 1 : 0);
                }
                engine.summonProgress();
            });
        } catch (RuntimeException e) {
            // Under MPI.Init an exception that ended this thread would end the job.
            System.getLogger("dev.yonder").log(System.Logger.Level.DEBUG, "cannot answer yonder status", e);
        }
    }

    private RemoteRankStatus ownAnswer() {
        String host = Linux.hostName();
        return new RemoteRankStatus(
                "process " + ProcessHandle.current().pid() + (host.isEmpty() ? "" : " on " + host), inspector.view());
    }
}
