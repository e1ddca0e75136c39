import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The cases on TCP. The target knows what comes, so nothing has a header. All that the origin does before a flush
 * travels in one write, and the target answers when it has applied it.
 */
final class SocketCases extends BareCases {
    private final MemorySegment window = Arena.global().allocate(WINDOW_BYTES, 4096);
    private final MemorySegment packet = Arena.global().allocate(MAX_BYTES, 4096);

    SocketCases(Wire wire) {
        super(wire);
    }

    /** Moves bytes from the origin to the target. */
    private void carry(MemorySegment from, MemorySegment to, int bytes) {
        if (ORIGIN) {
            wire.send(from, 0, bytes);
        } else {
            wire.receive(to, 0, bytes);
        }
    }

    /** Moves bytes from the target to the origin's sink. */
    private void answer(MemorySegment from, int bytes) {
        if (ORIGIN) {
            wire.receive(sink, 0, bytes);
        } else {
            wire.send(from, 0, bytes);
        }
    }

    @Override
    void put(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            carry(source, window, bytes);
            acknowledge();
        }
    }

    @Override
    void get(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            carry(packet, packet, 8);
            answer(window, bytes);
        }
    }

    @Override
    void putStream(int steps, int bytes) {
        stream(steps, bytes, window);
    }

    @Override
    void messageStream(int steps, int bytes) {
        stream(steps, bytes, sink);
    }

    private void stream(int steps, int bytes, MemorySegment destination) {
        for (int step = 0; step < steps; step++) {
            for (long i = 0; ORIGIN && i < BATCH; i++) {
                MemorySegment.copy(source, 0, packet, i * bytes, bytes);
            }
            carry(packet, packet, BATCH * bytes);
            for (long i = 0; !ORIGIN && i < BATCH; i++) {
                MemorySegment.copy(packet, i * bytes, destination, i * bytes, bytes);
            }
            acknowledge();
        }
    }

    @Override
    void putStrided(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            carry(source, packet, bytes);
            if (!ORIGIN) {
                spread(packet, window, bytes / 8);
            }
            acknowledge();
        }
    }

    @Override
    void accumulate(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            carry(source, packet, bytes);
            if (!ORIGIN) {
                VectorSum.add(packet, window, bytes);
            }
            acknowledge();
        }
    }

    @Override
    void fetchAdd(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            packet.set(JAVA_LONG, 0, 1);
            carry(packet, packet, 8);
            if (!ORIGIN) {
                packet.set(JAVA_LONG, 0, Wire.UNSAFE.getAndAddLong(null, window.address(), word(0)));
            }
            answer(packet, 8);
        }
    }

    @Override
    void compareSwap(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            packet.set(JAVA_LONG, 0, sink.get(JAVA_LONG, 0));
            packet.set(JAVA_LONG, 8, 1);
            carry(packet, packet, 16);
            if (!ORIGIN) {
                packet.set(JAVA_LONG, 0, Wire.UNSAFE.compareAndExchangeLong(null, window.address(), word(0), word(1)));
            }
            answer(packet, 8);
        }
    }

    /** Only the target's thread touches its window, so the updates need no atomic instruction. */
    @Override
    void randomXor(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            for (int i = 0; ORIGIN && i < UPDATES; i++) {
                long value = nextRandom();
                packet.setAtIndex(JAVA_LONG, 2 * i, placeOf(value));
                packet.setAtIndex(JAVA_LONG, 2 * i + 1, value);
            }
            carry(packet, packet, 16 * UPDATES);
            for (int i = 0; !ORIGIN && i < UPDATES; i++) {
                long place = word(2 * i);
                window.set(JAVA_LONG, place, window.get(JAVA_LONG, place) ^ word(2 * i + 1));
            }
            acknowledge();
        }
    }

    private long word(int index) {
        return packet.getAtIndex(JAVA_LONG, index);
    }

    /** The lock and the unlock can travel with the put, since nothing is read between them. */
    @Override
    void lockPut(int steps, int bytes) {
        put(steps, bytes);
    }

    /** The put also tells the peer that this rank has reached the fence. */
    @Override
    void fencePut(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            wire.exchange(null, source.address(), bytes, null, window.address(), bytes);
        }
    }

    @Override
    void halo(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            writeFaces(source, bytes, ++haloStep);
            wire.exchange(null, source.address(), FACES * bytes, null, sink.address(), FACES * bytes);
            checkFaces(sink, bytes, haloStep);
        }
    }
}
