import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times the cases of {@code mpi_yardstick.c} with no library, and prints the same rows. Both ranks call each case, and
 * a subclass has those that depend on the transport.
 */
abstract class BareCases {
    static final boolean ORIGIN = Wire.RANK == 0;
    static final int BATCH = 64;
    static final int UPDATES = 1024;
    static final int FACES = 8;
    static final int MAX_BYTES = 1 << 20;
    static final int WINDOW_BYTES = 32 << 20;

    private static final int ROUNDS = 9;
    private static final double ROUND_NANOS = 20e6;
    private static final double WARM_UP_NANOS = 175e6;

    /** The warm-up makes short calls, so that C2 compiles a case's whole method and not only its running loop. */
    private static final double CALL_NANOS = 50e3;

    final Wire wire;
    final MemorySegment source = Arena.global().allocate(MAX_BYTES, 4096);
    final MemorySegment sink = Arena.global().allocate(MAX_BYTES, 4096);
    long haloStep;
    private long random = 88172645463325252L;

    /** Each case has a loop of its own, since a shared one would add a virtual call to operations of a few ns. */
    private interface Loop {
        void run(int steps, int bytes);
    }

    private record Case(String name, int bytes, int operationsPerStep, Loop loop) {}

    BareCases(Wire wire) {
        this.wire = wire;
    }

    static void main(String[] names) throws IOException {
        BareCases cases = Wire.SHARED ? new MappedCases(Wire.open()) : new SocketCases(Wire.open());
        List<Case> all = cases.all();
        all.forEach(cases::warmUp);
        print("case,bytes,ns%n");
        for (Case each : all) {
            if (names.length == 0 || List.of(names).contains(each.name)) {
                print("%s,%d,%.1f%n", each.name, each.bytes, cases.measure(each));
            }
        }
    }

    private static void print(String format, Object... values) {
        if (ORIGIN) {
            System.out.printf(Locale.ROOT, format, values);
        }
    }

    private List<Case> all() {
        return List.of(
                new Case("put", 8, 1, this::put),
                new Case("put", 4096, 1, this::put),
                new Case("put", MAX_BYTES, 1, this::put),
                new Case("get", 8, 1, this::get),
                new Case("get", MAX_BYTES, 1, this::get),
                new Case("put-stream", 8, BATCH, this::putStream),
                new Case("put-strided", 8192, 1, this::putStrided),
                new Case("accumulate", 65536, 1, this::accumulate),
                new Case("fetch-add", 8, 1, this::fetchAdd),
                new Case("compare-swap", 8, 1, this::compareSwap),
                new Case("random-xor", 8, UPDATES, this::randomXor),
                new Case("lock-put", 8, 1, this::lockPut),
                new Case("fence-put", 8, 1, this::fencePut),
                new Case("barrier", 0, 1, this::allReduce),
                new Case("allreduce", 8, 1, this::allReduce),
                new Case("ping-pong", 8, 2, this::pingPong),
                new Case("ping-pong", MAX_BYTES, 2, this::pingPong),
                new Case("message-stream", 8, BATCH, this::messageStream),
                new Case("halo", 1024, 1, this::halo),
                new Case("halo", 65536, 1, this::halo));
    }

    /** Gives the steps of a short call. */
    private int warmUp(Case timed) {
        int steps = 1;
        for (double spent = 0; spent < WARM_UP_NANOS; ) {
            double nanos = time(timed, steps);
            spent += nanos;
            steps *= nanos < CALL_NANOS ? 2 : 1;
        }
        return steps;
    }

    private double measure(Case timed) {
        int steps = warmUp(timed);
        for (double nanos = time(timed, steps); nanos < ROUND_NANOS; nanos = time(timed, steps)) {
            steps = (int) Math.ceil(steps * 1.1 * ROUND_NANOS / nanos);
        }
        double[] rounds = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            rounds[i] = time(timed, steps) / steps / timed.operationsPerStep;
        }
        Arrays.sort(rounds);
        return rounds[ROUNDS / 2];
    }

    /** Gives both ranks the origin's nanoseconds. */
    private double time(Case timed, int steps) {
        wire.barrier();
        long start = System.nanoTime();
        timed.loop.run(steps, timed.bytes);
        return wire.sum(ORIGIN ? System.nanoTime() - start : 0);
    }

    abstract void put(int steps, int bytes);

    abstract void get(int steps, int bytes);

    abstract void putStream(int steps, int bytes);

    abstract void putStrided(int steps, int bytes);

    abstract void accumulate(int steps, int bytes);

    abstract void fetchAdd(int steps, int bytes);

    abstract void compareSwap(int steps, int bytes);

    abstract void randomXor(int steps, int bytes);

    abstract void lockPut(int steps, int bytes);

    abstract void fencePut(int steps, int bytes);

    abstract void messageStream(int steps, int bytes);

    abstract void halo(int steps, int bytes);

    /** A barrier is the same exchange of one word. */
    private void allReduce(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            wire.sum(step);
        }
    }

    private void pingPong(int steps, int bytes) {
        for (int step = 0; step < steps; step++) {
            if (ORIGIN) {
                wire.send(source, 0, bytes);
                wire.receive(sink, 0, bytes);
            } else {
                wire.receive(sink, 0, bytes);
                wire.send(source, 0, bytes);
            }
        }
    }

    /** The target tells the origin that it has done its part. */
    final void acknowledge() {
        if (ORIGIN) {
            wire.receive(sink, 0, 8);
        } else {
            wire.send(source, 0, 8);
        }
    }

    final long nextRandom() {
        random ^= random << 13;
        random ^= random >>> 7;
        random ^= random << 17;
        return random;
    }

    /** Gives the offset in the window that a random value updates. */
    static long placeOf(long value) {
        return 8 * (value & (WINDOW_BYTES / 8 - 1));
    }

    static void spread(MemorySegment from, MemorySegment to, int words) {
        for (int i = 0; i < words; i++) {
            to.setAtIndex(JAVA_LONG, 2L * i, from.getAtIndex(JAVA_LONG, i));
        }
    }

    static void writeFaces(MemorySegment faces, int bytes, long value) {
        for (int i = 0; i < FACES * bytes / 8; i++) {
            faces.setAtIndex(JAVA_LONG, i, value);
        }
    }

    static void checkFaces(MemorySegment faces, int bytes, long value) {
        int words = FACES * bytes / 8;
        long sum = 0;
        for (int i = 0; i < words; i++) {
            sum += faces.getAtIndex(JAVA_LONG, i);
        }
        if (sum != value * words) {
            throw new IllegalStateException("the faces of step " + value + " are wrong");
        }
    }
}
