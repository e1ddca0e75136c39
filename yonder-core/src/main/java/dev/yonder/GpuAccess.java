package dev.yonder;

import static java.util.Objects.requireNonNull;

import dev.yonder.data.Layout;
import dev.yonder.data.Signal;
import dev.yonder.internal.protocol.gpu.GpuCopies;
import dev.yonder.internal.protocol.window.part.Place;
import java.lang.foreign.MemorySegment;

/**
 * A {@link Window}'s puts from and gets into {@link GpuBuffer}s. The rules are those of the window's calls of the same names, and
 * the window's own memory is the host's. For a layout on the GPU's side, pass {@link GpuBuffer#select}.
 *
 * <p>Each call first waits for the work in the buffer's stream, so a handler may make none. It has finished with the buffer when it
 * returns or throws.
 */
public sealed interface GpuAccess permits Window {
    /** Like {@link Window#put(int, long, MemorySegment)}. */
    default void put(int rank, long offset, GpuBuffer source) {
        copies().put(rank, Place.range(offset, source.byteSize()), source.region, null);
    }

    /** Like {@link Window#put(int, long, MemorySegment, Signal)}. */
    default void put(int rank, long offset, GpuBuffer source, Signal signal) {
        copies().put(rank, Place.range(offset, source.byteSize()), source.region, requireNonNull(signal));
    }

    /** Spreads the source over the places of a member's part that a layout of the same size covers. The offset is its origin. */
    default void put(int rank, long offset, Layout layout, GpuBuffer source) {
        copies().put(rank, Place.of(offset, layout), source.region, null);
    }

    /** Like {@link Window#get(int, long, MemorySegment)}. */
    default void get(int rank, long offset, GpuBuffer destination) {
        copies().get(rank, Place.range(offset, destination.byteSize()), destination.region, null);
    }

    /** Like {@link Window#get(int, long, MemorySegment, Signal)}. */
    default void get(int rank, long offset, GpuBuffer destination, Signal signal) {
        copies().get(rank, Place.range(offset, destination.byteSize()), destination.region, requireNonNull(signal));
    }

    /** Fills the destination from the places of a member's part that a layout of the same size covers. The offset is its origin. */
    default void get(int rank, long offset, Layout layout, GpuBuffer destination) {
        copies().get(rank, Place.of(offset, layout), destination.region, null);
    }

    private GpuCopies copies() {
        return ((Window) this).gpuCopies();
    }
}
