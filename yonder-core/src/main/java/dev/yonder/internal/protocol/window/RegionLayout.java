package dev.yonder.internal.protocol.window;

import dev.yonder.internal.protocol.collective.Hosts;
import dev.yonder.internal.protocol.window.access.Extent;
import dev.yonder.internal.protocol.window.part.PartHeader;
import dev.yonder.internal.protocol.window.part.WordWakeups;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * The offsets within one host's region. Every member computes the same layout from the members' {@link PartInfo}.
 *
 * <pre>
 * | the host's count of sleepers | a header for each member there | their parts, in rank order |
 * </pre>
 *
 * An exposed or dynamic window, and a rank that shares no memory, has a private region with one header.
 */
final class RegionLayout {
    static final long PAGE_BYTES = 4096;

    /** Parts that need not be contiguous share no pair of cache lines. */
    private static final long LEAST_ALIGNMENT = 128;

    private final WindowSpec spec;
    private final Hosts hosts;
    private final int self;
    /** One for each member, or a single one if all are equal. */
    private final PartInfo[] infos;

    private final int[] hostMembers;
    private final long[] starts;
    private final long bytes;

    RegionLayout(WindowSpec spec, PartInfo[] infos, Hosts hosts, int self) {
        this.spec = spec;
        this.infos = infos;
        this.hosts = hosts;
        this.self = self;
        this.hostMembers = spec.kind() == WindowSpec.Kind.ALLOCATE ? hosts.ranksOnHostOf(self) : new int[] {self};
        this.starts = new long[hostMembers.length];
        long end = headerStart(hostMembers.length);
        for (int i = 0; i < hostMembers.length; i++) {
            PartInfo info = info(hostMembers[i]);
            long alignment = Math.max(info.alignment(), info.bytes() >= PAGE_BYTES ? PAGE_BYTES : LEAST_ALIGNMENT);
            starts[i] = spec.contiguous() && i > 0 ? end : Math.ceilDiv(end, alignment) * alignment;
            end = starts[i] + roomFor(info);
        }
        this.bytes = end;
    }

    static long wholePages(long bytes) {
        return (bytes + PAGE_BYTES - 1) & -PAGE_BYTES;
    }

    /** An adopted part lies in another file, so the region needs room only for the note that locates it. */
    private long roomFor(PartInfo info) {
        if (spec.adopts()) {
            return AdoptedParts.NOTE_BYTES;
        }
        return spec.kind() == WindowSpec.Kind.ALLOCATE ? info.bytes() : 0;
    }

    private PartInfo info(int rank) {
        return infos[infos.length == 1 ? 0 : rank];
    }

    /** The members that share the region, in order. The first creates it. */
    int[] hostMembers() {
        return hostMembers;
    }

    /** Whether this rank is the one that creates the region. */
    boolean isCreator() {
        return hostMembers[0] == self;
    }

    long bytes() {
        return bytes;
    }

    private long headerStart(int localRank) {
        return WordWakeups.BYTES + localRank * PartHeader.bytes(hostMembers.length);
    }

    PartHeader header(MemorySegment region, int localRank) {
        return new PartHeader(
                region.asSlice(headerStart(localRank), PartHeader.bytes(hostMembers.length)), hostMembers, self);
    }

    MemorySegment part(MemorySegment region, int localRank) {
        return region.asSlice(starts[localRank], roomFor(info(hostMembers[localRank])));
    }

    /** All parts and what lies between them. */
    MemorySegment parts(MemorySegment region) {
        return region.asSlice(starts[0], bytes - starts[0]);
    }

    /** Describes the sizes of the parts, for an error message. */
    String describe() {
        int largest = hostMembers[0];
        for (int localRank : hostMembers) {
            largest = info(localRank).bytes() > info(largest).bytes() ? localRank : largest;
        }
        return "of the " + hostMembers.length + " parts there, the largest is rank " + largest + "'s, of "
                + info(largest).bytes() + " bytes";
    }

    /** Gives each member's extent. Equal parts need no table by rank. */
    IntFunction<Extent> extents() {
        if (infos.length > 1) {
            long[] usedOnHost = new long[hosts.count()];
            Extent[] extents = new Extent[infos.length];
            for (int rank = 0; rank < infos.length; rank++) {
                extents[rank] = extent(infos[rank], usedOnHost[hosts.hostOf(rank)]);
                usedOnHost[hosts.hostOf(rank)] += infos[rank].bytes();
            }
            return rank -> extents[rank];
        }
        if (!spec.contiguous()) {
            Extent extent = extent(infos[0], 0);
            return _ -> extent;
        }
        // The skews of equal contiguous parts repeat every SKEW_MASK + 1 parts, so a short table covers all ranks.
        Extent[] byLocalRank = new Extent[(int) PartInfo.SKEW_MASK + 1];
        Arrays.setAll(byLocalRank, localRank -> extent(infos[0], localRank * infos[0].bytes()));
        return rank -> byLocalRank[hosts.localRankOf(rank) % byLocalRank.length];
    }

    private Extent extent(PartInfo info, long bytesBeforeOnHost) {
        return new Extent(
                spec.kind() == WindowSpec.Kind.DYNAMIC ? Extent.DYNAMIC : info.bytes(),
                spec.contiguous() ? bytesBeforeOnHost & PartInfo.SKEW_MASK : info.skew());
    }
}
