import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.internal.security.ChannelBinding;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.security.TlsContext;
import dev.yonder.internal.security.TlsHandshake;
import dev.yonder.internal.settings.Settings;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CyclicBarrier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.Status;

/**
 * Times messages over TLS beside a bare SSLEngine loop, and beside TCP in the clear. The two ends are threads of this JVM on
 * loopback. The bare loop has the same cipher, and runs with its encrypted bytes on the heap and off it; the faster counts.
 */
final class Tls {
    private static final int WARM_UP_ROUNDS = 5;
    private static final int ROUNDS = 7;
    private static final long ROUND_NANOS = 100_000_000;

    /** In a stream one end sends and the other answers at the end. Otherwise each message is answered. */
    private record Case(String name, int bytes, boolean stream) {}

    private static final List<Case> CASES = List.of(
            new Case("ping-pong, 8 B", 8, false),
            new Case("ping-pong, 8 KiB", 8 << 10, false),
            new Case("ping-pong, 1 MiB", 1 << 20, false),
            new Case("stream, 8 KiB", 8 << 10, true),
            new Case("stream, 1 MiB", 1 << 20, true));

    private interface End {
        void send(MemorySegment message) throws IOException;

        void receive(MemorySegment message) throws IOException;
    }

    /** Times by case, contender and round. */
    private final double[][][] nanos = new double[CASES.size()][4][ROUNDS];

    private final CyclicBarrier turn = new CyclicBarrier(2);
    private final CyclicBarrier finished = new CyclicBarrier(2);
    private volatile int repeats;

    static void main() throws IOException {
        Tls run = new Tls();
        Bare[] heap = Bare.connect(false);
        Bare[] direct = Bare.connect(true);
        Job[] clear = new Job[2];
        JobOptions tcp = JobOptions.defaults().with("yonder.transport", "tcp");
        Job.runInProcess(2, tcp.with("yonder.tls", "false"), inTheClear -> {
            clear[inTheClear.rank()] = inTheClear;
            inTheClear.barrier();
            if (inTheClear.rank() == 0) {
                Job.runInProcess(2, tcp.with("yonder.tls", "true"), job -> {
                    int rank = job.rank();
                    run.measure(rank, List.of(new Rank(job), heap[rank], direct[rank], new Rank(clear[rank])));
                });
            }
            // Rank 1's thread must not poll its job while the other thread of that rank is timed.
            run.finished.await();
        });
        run.print();
    }

    private void measure(int rank, List<End> contenders) throws Exception {
        MemorySegment data = Arena.ofAuto().allocate(1 << 20, 4096);
        byte[] pattern = new byte[1 << 20];
        new SplittableRandom(1).nextBytes(pattern);
        int[][] counts = new int[CASES.size()][contenders.size()];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (int i = 0; i < CASES.size(); i++) {
                for (int who = 0; who < contenders.size(); who++) {
                    MemorySegment message = data.asSlice(0, CASES.get(i).bytes).fill((byte) 0);
                    MemorySegment expected = MemorySegment.ofArray(pattern).asSlice(0, message.byteSize());
                    if (rank == 0) {
                        message.copyFrom(expected);
                        repeats = Math.max(4, counts[i][who]);
                    }
                    turn.await();
                    int count = repeats;
                    long start = System.nanoTime();
                    exchange(rank, contenders.get(who), CASES.get(i).stream, message, count);
                    long time = System.nanoTime() - start;
                    if (message.mismatch(expected) >= 0) {
                        throw new AssertionError("wrong bytes arrived");
                    }
                    if (rank == 0) {
                        nanos[i][who][Math.max(0, round)] = (double) time / count / (CASES.get(i).stream ? 1 : 2);
                        counts[i][who] = Math.clamp(count * ROUND_NANOS / time, 1, 30 * count);
                    }
                }
            }
        }
    }

    private static void exchange(int rank, End end, boolean stream, MemorySegment message, int count)
            throws IOException {
        MemorySegment answer = stream ? message.asSlice(0, 8) : message;
        for (int i = 1; i <= count; i++) {
            boolean answered = !stream || i == count;
            if (rank == 0) {
                end.send(message);
                if (answered) {
                    end.receive(answer);
                }
            } else {
                end.receive(message);
                if (answered) {
                    end.send(answer);
                }
            }
        }
    }

    private void print() {
        System.out.println(
                "| us for a message | Yonder, TLS | Bare SSLEngine | Yonder over bare | Yonder, in the clear |");
        System.out.println("|---|--:|--:|--:|--:|");
        for (int i = 0; i < CASES.size(); i++) {
            double[] micros = Arrays.stream(nanos[i])
                    .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[ROUNDS / 2] / 1000)
                    .toArray();
            double bare = Math.min(micros[1], micros[2]);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f | %.1f | %.2f | %.1f |%n",
                    CASES.get(i).name,
                    micros[0],
                    bare,
                    micros[0] / bare,
                    micros[3]);
        }
    }

    private record Rank(Job job) implements End {
        @Override
        public void send(MemorySegment message) {
            job.send(1 - job.rank(), 0, message);
        }

        @Override
        public void receive(MemorySegment message) {
            job.receive(1 - job.rank(), 0, message);
        }
    }

    /** Spins on a non-blocking socket, writes in batches, and decrypts straight into the message where a record fits. */
    private static final class Bare implements End {
        private static final int BATCH_BYTES = 128 << 10;
        private static final int RECORD_BYTES = 17 << 10;

        private final SocketChannel channel;
        private final SSLEngine engine;
        private final ByteBuffer out;
        private final ByteBuffer in;
        private final ByteBuffer[] targets = {null, ByteBuffer.allocateDirect(RECORD_BYTES)};

        private Bare(SocketChannel channel, SSLEngine engine, boolean direct) throws IOException {
            this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            this.engine = engine;
            channel.configureBlocking(false);
            int bytes = BATCH_BYTES + RECORD_BYTES;
            out = direct ? ByteBuffer.allocateDirect(bytes) : ByteBuffer.allocate(bytes);
            in = (direct ? ByteBuffer.allocateDirect(bytes) : ByteBuffer.allocate(bytes)).flip();
        }

        static Bare[] connect(boolean direct) throws IOException {
            SSLEngine[] engines = shakeHands();
            try (ServerSocketChannel server = ServerSocketChannel.open()) {
                server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                Bare dialer = new Bare(SocketChannel.open(server.getLocalAddress()), engines[0], direct);
                return new Bare[] {dialer, new Bare(server.accept(), engines[1], direct)};
            }
        }

        /** Gives the two engines of one session, which are set up as Yonder's are. */
        private static SSLEngine[] shakeHands() {
            TlsContext context = new TlsContext(new Settings(Map.of()));
            byte[] flight = {};
            Secret secret = new Secret(flight);
            TlsHandshake[] ends = {
                new TlsHandshake(context, new ChannelBinding(secret, flight, flight, true)),
                new TlsHandshake(context, new ChannelBinding(secret, flight, flight, false))
            };
            SSLEngine[] engines = new SSLEngine[2];
            for (int end = 0; engines[0] == null; end = 1 - end) {
                TlsHandshake.Step step = ends[end].step(flight);
                if (step.failure() != null) {
                    throw new IllegalStateException(step.failure());
                }
                engines[end] = step.engine();
                flight = step.output().array();
            }
            return engines;
        }

        @Override
        public void send(MemorySegment message) throws IOException {
            for (ByteBuffer clear = message.asByteBuffer(); clear.hasRemaining(); ) {
                out.clear();
                while (clear.hasRemaining() && out.remaining() >= RECORD_BYTES) {
                    engine.wrap(clear, out);
                }
                for (out.flip(); out.hasRemaining(); ) {
                    channel.write(out);
                }
            }
        }

        /** The engine wants room for a record's padding too, which the second target gives. */
        @Override
        public void receive(MemorySegment message) throws IOException {
            targets[0] = message.asByteBuffer();
            while (targets[0].hasRemaining()) {
                if (engine.unwrap(in, targets).getStatus() == Status.BUFFER_UNDERFLOW) {
                    in.compact();
                    for (int bytes = 0; bytes == 0; ) {
                        bytes = channel.read(in);
                        if (bytes < 0) {
                            throw new EOFException();
                        }
                    }
                    in.flip();
                }
            }
        }
    }
}
