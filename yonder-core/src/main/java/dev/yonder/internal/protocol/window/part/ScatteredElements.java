package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;

/** The elements of a layout whose contiguous runs lie in several attached regions. */
record ScatteredElements(WindowMemory regions, Layout layout) implements Elements {
    private interface RunAccess {
        /** Accesses one run. {@code done} is the number of packed bytes that precede it in the range. */
        void access(Part region, Place run, long done);
    }

    @Override
    public long address(long offset) {
        return offset;
    }

    @Override
    public void read(Place place, long position, MemorySegment packed, long packedOffset, long bytes) {
        visit(
                place,
                position,
                bytes,
                (region, run, done) -> region.read(run, 0, packed, packedOffset + done, run.bytes()));
    }

    @Override
    public void write(Place place, long position, MemorySegment packed, long packedOffset, long bytes) {
        visit(
                place,
                position,
                bytes,
                (region, run, done) -> region.write(run, 0, packed, packedOffset + done, run.bytes()));
    }

    @Override
    public void update(Place place, long position, long bytes, Part.Update update) {
        visit(place, position, bytes, (region, run, done) -> region.update(run, 0, run.bytes(), update.after(done)));
    }

    private void visit(Place place, long position, long bytes, RunAccess access) {
        layout.forEachRun(position, bytes, (offset, at, count) -> {
            Place run = Place.range(place.offset() + offset, count);
            access.access(regions.find(run.offset(), count), run, at - position);
        });
    }
}
