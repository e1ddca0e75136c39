package dev.yonder.internal.protocol.window;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.team.CloseTracker;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.protocol.window.part.Fault;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The collective steps that create one window. After each step, either all members continue or all throw. The caller
 * holds the team's collective lock.
 */
final class WindowCreation {
    private static final Collective CALL = Collective.WINDOW_CREATE;
    private static final int HANDLE_BYTES = 96;
    private static final int FAULT_BYTES = 512;

    private final Windows windows;
    private final Collectives collectives;
    private final Members members;
    private final WindowSpec spec;
    private final @Nullable SharedMemory shared;
    private final Slabs.Key seriesKey;
    private final SlabSeries series;
    private SharedMemory.@Nullable Region region;

    WindowCreation(Windows windows, Collectives collectives, WindowSpec spec) {
        this.windows = windows;
        this.collectives = collectives;
        this.members = collectives.members();
        this.spec = spec;
        this.shared = spec.kind() == WindowSpec.Kind.ALLOCATE
                ? windows.engine().directory().sharedMemory()
                : null;
        this.seriesKey = new Slabs.Key(collectives, spec.kind() == WindowSpec.Kind.ALLOCATE);
        this.series = windows.slabs().take(seriesKey);
    }

    WindowState run(Runnable whenClosed) {
        try {
            return create(whenClosed);
        } catch (RuntimeException | Error e) {
            // The members may have got unequally far with their series.
            series.end();
            throw e;
        } finally {
            windows.slabs().giveBack(seriesKey, series);
        }
    }

    private WindowState create(Runnable whenClosed) {
        WindowContext context =
                new WindowContext(windows.engine(), members, CloseTracker.key(members, collectives.nextSerial()));
        RegionLayout layout = new RegionLayout(spec, exchangeInfos(), collectives.hosts(), members.rank());
        WindowState window = null;
        try {
            SharedMemory.Region own = spec.adopts() ? adopt(obtainRegion(layout), layout) : obtainRegion(layout);
            own.seal();
            window = windows.add(new WindowState(
                    windows, context, new WindowComponents(context, spec, layout, own, collectives), whenClosed));
            // No member may send a frame to the window until every member has registered it.
            collectives.barrier(CALL);
            return window;
        } catch (RuntimeException | Error e) {
            if (e instanceof Error) {
                collectives.abandon(CALL, e);
            }
            if (window != null) {
                window.discard();
            } else {
                windows.closeUnmade(context);
                if (region != null) {
                    region.close();
                }
            }
            throw e;
        }
    }

    /**
     * Returns every member's info, or a single one if all are equal. One all-reduce detects that case, which saves the
     * all-gather. It also carries the votes on the slabs.
     */
    private PartInfo[] exchangeInfos() {
        RuntimeException failure = attempt(() -> {
            spec.check();
            windows.checkRoom();
        });
        PartInfo own = PartInfo.of(spec);
        long[] words = own.words();
        // The minimum of the complements gives the maximum, so one all-reduce finds both.
        long[] least = Arrays.copyOf(words, 2 * PartInfo.WORDS + 2);
        for (int i = 0; i < PartInfo.WORDS; i++) {
            least[PartInfo.WORDS + i] = ~words[i];
        }
        least[2 * PartInfo.WORDS] = rankIfFailed(failure);
        least[2 * PartInfo.WORDS + 1] = series.vote();
        collectives.allReduce(CALL, Op.MIN, least);
        series.agree(least[2 * PartInfo.WORDS + 1]);
        throwIfAnyFailed(least[2 * PartInfo.WORDS], failure);
        for (int i = 0; i < PartInfo.WORDS; i++) {
            if (least[i] != ~least[PartInfo.WORDS + i]) {
                return gatherInfos(words);
            }
        }
        return new PartInfo[] {own};
    }

    private PartInfo[] gatherInfos(long[] own) {
        long[] words = new long[members.size() * PartInfo.WORDS];
        collectives.allGather(CALL, MemorySegment.ofArray(own), MemorySegment.ofArray(words));
        PartInfo[] infos = new PartInfo[members.size()];
        for (int rank = 0; rank < infos.length; rank++) {
            infos[rank] = PartInfo.at(words, rank);
            if (infos[rank].terms() != infos[0].terms()) {
                throw new CollectiveMismatchException("rank 0 called " + WindowSpec.describe(infos[0].terms())
                        + " where rank " + rank + " called " + WindowSpec.describe(infos[rank].terms()));
            }
        }
        return infos;
    }

    /**
     * Cuts the region from the host's slab. If that has no room, the lowest rank of the host creates a region and
     * broadcasts its handle. The handle is empty if there is no new region.
     */
    private SharedMemory.Region obtainRegion(RegionLayout layout) {
        region = series.cut(layout);
        boolean creates = region == null && layout.isCreator();
        RuntimeException failure = creates ? attempt(() -> take(allocate(layout), layout)) : null;
        if (spec.kind() == WindowSpec.Kind.ALLOCATE && collectives.hosts().count() < members.size()) {
            byte[] text = bytesOf(creates && region != null ? region.handle() : "", HANDLE_BYTES);
            collectives.broadcastOnHost(CALL, MemorySegment.ofArray(text));
            String handle = textOf(text);
            if (!creates && !handle.isEmpty()) {
                failure = attempt(() -> take(Objects.requireNonNull(shared).map(handle), layout));
            }
        }
        throwIfAnyFailed(collectives.allReduce(CALL, Op.MIN, DataType.LONG, rankIfFailed(failure)), failure);
        return Objects.requireNonNull(region);
    }

    private SharedMemory.Region adopt(SharedMemory.Region headers, RegionLayout layout) {
        AdoptedParts parts = new AdoptedParts(headers, layout, spec, members.rank());
        region = parts;
        collectives.barrier(CALL);
        RuntimeException failure = attempt(parts::mapOthers);
        throwIfAnyFailed(collectives.allReduce(CALL, Op.MIN, DataType.LONG, rankIfFailed(failure)), failure);
        return parts;
    }

    private void take(SharedMemory.Region fresh, RegionLayout layout) {
        region = series.continueWith(fresh, layout);
    }

    private SharedMemory.Region allocate(RegionLayout layout) {
        try {
            return series.allocate(layout, bytes -> shared == null ? new PrivateRegion(bytes) : shared.create(bytes));
        } catch (LimitExceededException e) {
            throw new LimitExceededException(e.getMessage() + "; " + layout.describe());
        }
    }

    private static @Nullable RuntimeException attempt(Runnable step) {
        try {
            step.run();
            return null;
        } catch (RuntimeException e) {
            return e;
        }
    }

    private long rankIfFailed(@Nullable RuntimeException failure) {
        return failure == null ? members.size() : members.rank();
    }

    /**
     * Throws the same failure on every member if any has failed. {@code first} is the minimum of all members'
     * {@link #rankIfFailed}.
     */
    private void throwIfAnyFailed(long first, @Nullable RuntimeException failure) {
        if (first == members.size()) {
            return;
        }
        Fault own = failure != null && first == members.rank() ? Fault.of(failure) : new Fault(Long.MAX_VALUE, "");
        long kind = collectives.allReduce(CALL, Op.MIN, DataType.LONG, own.kind());
        byte[] text = bytesOf(own.text(), FAULT_BYTES);
        collectives.broadcast(CALL, (int) first, MemorySegment.ofArray(text));
        RuntimeException agreed =
                new Fault(kind, textOf(text)).exception(WindowSpec.describe(spec.terms()) + " failed on rank " + first);
        if (failure != null) {
            agreed.initCause(failure);
        }
        throw agreed;
    }

    private static byte[] bytesOf(String text, int length) {
        return Arrays.copyOf(text.getBytes(StandardCharsets.UTF_8), length);
    }

    private static String textOf(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8).replace("\0", "");
    }
}
