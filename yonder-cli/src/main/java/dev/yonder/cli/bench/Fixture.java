package dev.yonder.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The buffers and the window that cases share. Both ranks' sources hold the same words, none of them 0, and new ones each trial. */
final class Fixture {
    static final int MAX_BYTES = 1 << 20;
    static final int BATCH = 64;
    static final int TABLE_LONGS = 1 << 22;
    private static final int PAGE_BYTES = 4096;

    private final Job job;
    private final Window window;
    private final MemorySegment source = Arena.global().allocate(MAX_BYTES, PAGE_BYTES);
    private final MemorySegment sink = Arena.global().allocate(MAX_BYTES, PAGE_BYTES);
    private long lastWord;

    Fixture(Job job) {
        this.job = job;
        this.window = Window.allocate(job, (long) TABLE_LONGS * Long.BYTES);
    }

    Job job() {
        return job;
    }

    Window window() {
        return window;
    }

    boolean isOrigin() {
        return job.rank() == 0;
    }

    int peer() {
        return 1 - job.rank();
    }

    MemorySegment source(long bytes) {
        return source.asSlice(0, bytes);
    }

    MemorySegment sink(long bytes) {
        return sink.asSlice(0, bytes);
    }

    /** The start of this rank's part of the window. */
    MemorySegment local(long bytes) {
        return window.local().asSlice(0, bytes);
    }

    /** Writes new words into the source and clears the targets, so that no earlier transfer can pass a check. */
    void renew() {
        for (int i = 0; i < MAX_BYTES / Long.BYTES; i++) {
            source.setAtIndex(JAVA_LONG, i, ++lastWord * 0x9e3779b97f4a7c15L);
        }
        sink.fill((byte) 0);
        local(MAX_BYTES).fill((byte) 0);
    }

    /** Tells whether memory is filled with copies of the start of the source. */
    boolean holdsCopies(MemorySegment memory, long bytes) {
        for (long offset = 0; offset < memory.byteSize(); offset += bytes) {
            if (memory.asSlice(offset, bytes).mismatch(source(bytes)) >= 0) {
                return false;
            }
        }
        return true;
    }
}
