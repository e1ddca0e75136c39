package dev.yonder.internal.protocol.gpu;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.gpu.Streams.Marker;
import dev.yonder.internal.protocol.tagged.SendTarget;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An async send of a small payload. It takes its place in the peer's queue before the payload has been copied from the
 * GPU, so later messages cannot overtake it. Guarded by the engine lock.
 */
final class GpuEagerSend extends StagedOperation.Plain {
    private final SendTarget addressee;
    private final Queued queued;
    private @Nullable MemorySegment payload;

    GpuEagerSend(Engine engine, SendTarget addressee) {
        super(engine);
        this.addressee = addressee;
        this.queued = new Queued(engine, addressee.peer());
    }

    GpuEagerSend start(GpuRegion data, Marker ready) {
        queued.enqueue().whenOver(() -> settle(queued.failure()));
        fork(() -> {
            ready.await();
            MemorySegment copy = data.copyOnHeap();
            engine.run(() -> {
                engine.checkRunning();
                payload = copy;
                addressee.peer().pushLater();
                engine.progress();
            });
        });
        return this;
    }

    @Override
    void settled(@Nullable RuntimeException failure) {
        if (!queued.isOver()) {
            addressee.peer().withdraw(Traffic.TAGGED, queued);
        }
    }

    @Override
    public String describe() {
        return payload == null ? "its GPU to yield " + addressee.describe() : queued.describe();
    }

    @Override
    public Need need() {
        return payload == null ? Need.TRANSFER : queued.need();
    }

    @Override
    public int awaitedRank() {
        return payload == null ? NOBODY : queued.awaitedRank();
    }

    private final class Queued extends QueuedSend {
        Queued(Engine engine, Peer peer) {
            super(engine, peer, Traffic.TAGGED);
        }

        @Override
        public boolean writeTo(Peer to) {
            return payload != null && addressee.trySend(payload);
        }
    }
}
