package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;

/** Waits until some of a route's asynchronous operations have completed. This bounds the number in flight. */
final class BacklogWait implements Wait {
    private final Engine engine;
    private final Route route;
    private final long goal;

    BacklogWait(Engine engine, Route route, int count) {
        this.engine = engine;
        this.route = route;
        this.goal = engine.locked(route::asyncEnded) + count;
    }

    @Override
    public boolean isOver() {
        engine.lock();
        try {
            return route.asyncEnded() >= goal || route.asyncInFlight() == 0;
        } finally {
            engine.unlock();
        }
    }

    @Override
    public String describe() {
        return "its earlier asynchronous calls on rank " + route.rank() + "'s part of a window";
    }

    @Override
    public int awaitedRank() {
        return route.peer().rank();
    }

    @Override
    public Need need() {
        return Need.TRANSFER;
    }
}
