package dev.yonder.internal.runtime.deadlock;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.protocol.active.ActiveMessages;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.window.Windows;
import dev.yonder.internal.runtime.failure.ShrinkNotices;

/** The parts of a rank that tell what its threads wait for, and whether anything could still wake them. */
public record WatchedRank(
        Engine engine,
        Rendezvous rendezvous,
        ActiveMessages activeMessages,
        Windows windows,
        ShrinkNotices shrinkNotices) {}
