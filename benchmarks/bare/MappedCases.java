import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The cases on shared memory. The origin works on the target's window itself, and a flush is a fence. */
final class MappedCases extends BareCases {
    private final MemorySegment own =
            Wire.map("window" + Wire.RANK, WINDOW_BYTES).fill((byte) 0);
    private final MemorySegment window =
            Wire.map("window" + Wire.PEER, WINDOW_BYTES).fill((byte) 0);
    private final long lock = Wire.map("lock", 8).address();
    private final long[] values = new long[UPDATES];
    private long fetched;

    MappedCases(Wire wire) {
        super(wire);
    }

    @Override
    void put(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            MemorySegment.copy(source, 0, window, 0, bytes);
            VarHandle.fullFence();
        }
    }

    @Override
    void get(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            MemorySegment.copy(window, 0, sink, 0, bytes);
            VarHandle.fullFence();
        }
    }

    @Override
    void putStream(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            for (int i = 0; i < BATCH; i++) {
                MemorySegment.copy(source, 0, window, (long) i * bytes, bytes);
            }
            VarHandle.fullFence();
        }
    }

    @Override
    void putStrided(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            spread(source, window, bytes / 8);
            VarHandle.fullFence();
        }
    }

    @Override
    void accumulate(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            VectorSum.add(source, window, bytes);
            VarHandle.fullFence();
        }
    }

    @Override
    void fetchAdd(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            fetched = Wire.UNSAFE.getAndAddLong(null, window.address(), 1);
        }
    }

    @Override
    void compareSwap(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            fetched = Wire.UNSAFE.compareAndExchangeLong(null, window.address(), fetched, 1);
        }
    }

    /** An atomic waits for its cache miss, but loads overlap theirs. So each word is loaded before any is updated. */
    @Override
    void randomXor(int steps, int bytes) {
        long table = window.address();
        for (int step = 0; ORIGIN && step < steps; step++) {
            for (int i = 0; i < UPDATES; i++) {
                values[i] = nextRandom();
                Wire.UNSAFE.getLongOpaque(null, table + placeOf(values[i]));
            }
            for (long value : values) {
                Wire.UNSAFE.getAndBitwiseXorLong(null, table + placeOf(value), value);
            }
        }
    }

    @Override
    void lockPut(int steps, int bytes) {
        for (int step = 0; ORIGIN && step < steps; step++) {
            while (!Wire.UNSAFE.compareAndSetLong(null, lock, 0, 1)) {
                Thread.onSpinWait();
            }
            MemorySegment.copy(source, 0, window, 0, bytes);
            Wire.UNSAFE.putLongRelease(null, lock, 0);
        }
    }

    @Override
    void fencePut(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            MemorySegment.copy(source, 0, window, 0, bytes);
            wire.barrier();
        }
    }

    @Override
    void messageStream(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            for (int i = 0; i < BATCH; i++) {
                if (ORIGIN) {
                    wire.send(source, 0, bytes);
                } else {
                    wire.receive(sink, (long) i * bytes, bytes);
                }
            }
            acknowledge();
        }
    }

    /** A rank writes its faces where the peer reads them. Two places take turns, so that one barrier a step is enough. */
    @Override
    void halo(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            long offset = ++haloStep % 2 * FACES * bytes;
            writeFaces(window.asSlice(offset), bytes, haloStep);
            wire.barrier();
            checkFaces(own.asSlice(offset), bytes, haloStep);
        }
    }
}
