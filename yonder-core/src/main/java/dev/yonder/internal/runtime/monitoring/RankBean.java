package dev.yonder.internal.runtime.monitoring;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Membership;
import dev.yonder.internal.observe.meter.CounterSnapshot;
import dev.yonder.internal.observe.meter.PeerCounters;
import dev.yonder.management.RankMXBean;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Reads a rank for JMX. It takes no lock, so a rank that is stuck still answers. */
record RankBean(Engine engine, RankCounters counters) implements RankMXBean {
    @Override
    public int getRank() {
        return engine.rank();
    }

    @Override
    public int getSize() {
        return engine.size();
    }

    @Override
    public int getLiveRankCount() {
        return engine.size() - (int) engine.roster().membership().lost().count();
    }

    @Override
    public int getDeadRankCount() {
        return getDeadRanks().length;
    }

    @Override
    public int[] getDeadRanks() {
        return engine.roster().dead();
    }

    @Override
    public int[] getLeftRanks() {
        Membership now = engine.roster().membership();
        return now.lost().filter(rank -> !now.isDead(rank)).toArray();
    }

    @Override
    public boolean isFailed() {
        return engine.failure() != null;
    }

    @Override
    public String getFailure() {
        return Objects.toString(engine.failure(), "");
    }

    @Override
    public String getTransports() {
        return read().transports();
    }

    @Override
    public long getUptimeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(read().elapsedNanos());
    }

    @Override
    public long getPoolBytes() {
        return read().poolBytes();
    }

    @Override
    public long getPoolBytesInUse() {
        return read().poolBytesInUse();
    }

    @Override
    public boolean isCounting() {
        return engine.meter().counts();
    }

    @Override
    public long getOperations() {
        return read().total().operations();
    }

    @Override
    public long getBytes() {
        return read().total().bytes();
    }

    @Override
    public Map<String, Long> getBytesByPath() {
        PeerCounters total = read().total();
        Map<String, Long> bytes = new LinkedHashMap<>();
        for (TransferPath path : TransferPath.values()) {
            bytes.put(path.name(), total.bytes(path));
        }
        return bytes;
    }

    @Override
    public Map<Integer, Long> getBytesByPeer() {
        Map<Integer, Long> bytes = new LinkedHashMap<>();
        read().tallies().forEach((peer, tally) -> {
            if (tally.operations() > 0) {
                bytes.put(peer, tally.bytes());
            }
        });
        return bytes;
    }

    @Override
    public long getCreditStalls() {
        return read().total().creditStalls();
    }

    @Override
    public long getRecoveries() {
        return read().total().recoveries();
    }

    @Override
    public long getWaitedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(read().total().waitedNanos());
    }

    private CounterSnapshot read() {
        return counters.read(false);
    }
}
