package dev.yonder.cli.report;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.observe.meter.CounterSnapshot;
import dev.yonder.internal.observe.meter.PeerCounters;
import dev.yonder.internal.observe.status.Formatting;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** What a reader should take from the numbers, in plain words. Each rule has a floor, so that noise gives no hint. */
final class Hints {
    private static final long LEAST_LAG_NANOS = 50_000_000;
    private static final long LEAST_BYTES = 1 << 20;
    private static final long LEAST_OPERATIONS = 1_000;
    private static final long LEAST_STALLS = 100;

    private final Profile profile;
    private final List<Hint> hints = new ArrayList<>();

    private Hints(Profile profile) {
        this.profile = profile;
    }

    /** A hint's title and advice, as plain text that the page must escape. */
    record Hint(String title, String advice) {}

    static List<Hint> of(Profile profile) {
        Hints rules = new Hints(profile);
        rules.gaps();
        if (!profile.snapshots().isEmpty()) {
            rules.stragglers();
            rules.network();
            rules.streams();
            rules.servedWindows();
            rules.stalls();
            rules.crowding();
        }
        return rules.hints;
    }

    private void gaps() {
        BitSet missing = profile.ranksWhere(_ -> true);
        missing.flip(0, profile.ranks());
        if (!missing.isEmpty()) {
            hints.add(new Hint(
                    "No counters from " + Formatting.ranks(missing),
                    "A rank hands them in as it ends, which it cannot if it is killed or never joins the job."));
        }
        BitSet cut = profile.ranksWhere(snapshot -> !snapshot.left());
        if (!cut.isEmpty()) {
            hints.add(new Hint(
                    "The job was cut short",
                    "The figures of " + Formatting.ranks(cut) + " cover the time until the end was forced."));
        }
    }

    /**
     * A rank is a straggler if it computes at least 50% longer than the median rank, and the difference is at least a
     * tenth of the job's time.
     */
    private void stragglers() {
        long[] computing = profile.snapshots().stream()
                .mapToLong(Profile::computingNanos)
                .sorted()
                .toArray();
        long median = computing[(computing.length - 1) / 2];
        long lag = Math.max(Math.max(median / 2, profile.longestNanos() / 10), LEAST_LAG_NANOS);
        Predicate<CounterSnapshot> lags = snapshot -> Profile.computingNanos(snapshot) >= median + lag;
        BitSet late = profile.ranksWhere(lags);
        if (!late.isEmpty()) {
            hints.add(new Hint(
                    (late.cardinality() == 1 ? "Straggler: " : "Stragglers: ") + Formatting.ranks(late),
                    "The slowest computed for " + Formatting.time(computing[computing.length - 1])
                            + " and the median rank for " + Formatting.time(median) + "; the other ranks waited for "
                            + profile.waiting(lags.negate()) + " of their time. Spread the work more evenly."));
        }
    }

    private void network() {
        BitSet apart = profile.ranksWhere(snapshot ->
                snapshot.transports().contains("tcp") && !snapshot.transports().contains("shm"));
        if (!apart.isEmpty()) {
            hints.add(new Hint(
                    "Slow path: TCP on one machine",
                    "No shared memory was used by " + Formatting.ranks(apart)
                            + ". Unless you chose that with --transport,"
                            + " 'yonder info' says why it is not available."));
        }
    }

    private void streams() {
        long bytes = profile.total().unreadableBytes();
        if (bytes >= LEAST_BYTES) {
            hints.add(new Hint(
                    "Slow path: large messages copied twice",
                    Text.bytes(bytes) + " from "
                            + Formatting.ranks(profile.ranksWhere(
                                    snapshot -> snapshot.total().unreadableBytes() > 0))
                            + " went through rings, because they lay on the Java heap or process_vm_readv is not"
                            + " available. Send from native memory, and see 'yonder info'."));
        }
    }

    private void servedWindows() {
        PeerCounters withinHost = PeerCounters.sum(profile.snapshots().stream()
                .filter(snapshot -> snapshot.transports().equals("shm"))
                .map(CounterSnapshot::total)
                .toList());
        long operations = withinHost.operations(TransferPath.SERVED);
        if (operations >= LEAST_OPERATIONS || withinHost.bytes(TransferPath.SERVED) >= LEAST_BYTES) {
            hints.add(new Hint(
                    "Slow path: windows that are not mapped",
                    Text.count(operations) + " calls on exposed or dynamic windows were carried out by their targets."
                            + " On a window from Window.allocate they would be plain loads and stores."));
        }
    }

    private void stalls() {
        PeerCounters total = profile.total();
        if (total.creditStalls() + total.recoveries() >= LEAST_STALLS) {
            hints.add(new Hint(
                    "Senders outran their receivers",
                    "Messages waited for room " + Text.count(total.creditStalls()) + " times"
                            + (total.recoveries() > 0
                                    ? ", and were refused " + Text.count(total.recoveries()) + " times"
                                    : "")
                            + ". Receive sooner or shorten the handlers; for bursts, raise yonder.flow.peer and"
                            + " yonder.flow.pool."));
        }
    }

    private void crowding() {
        if (profile.snapshots().getFirst().transports().equals("sim")) {
            hints.add(new Hint(
                    "A simulated network", "The traffic is the program's, but the times say little of a real run."));
        } else if (profile.ranks() > profile.cores()) {
            hints.add(new Hint(
                    "More ranks than cores",
                    profile.ranks() + " ranks took turns on " + profile.cores()
                            + (profile.cores() == 1 ? " core" : " cores")
                            + ", so computing and waiting both include time without one."));
        }
    }
}
