// Times a write and a read of the same records with a Codec and with Kryo 5. benchmarks/kryo-yardstick runs it.

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import dev.yonder.data.Codec;
import dev.yonder.data.Decoder;
import dev.yonder.data.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

public final class BesideKryo {
    static final int ROUNDS = 9;
    static final long ROUND_NANOS = 60_000_000;

    public record Point(long id, double x, double y, double z) {}

    public enum State {
        OPEN,
        PAID
    }

    public record Line(String item, int count, double price) {}

    public record Order(long id, String customer, State state, List<Line> lines, Map<String, String> notes) {}

    public record Series(String name, double[] samples) {}

    public record Text(String body) {}

    record Case(String name, Supplier<Object> codec, Supplier<Object> kryo) {}

    final Kryo kryo = new Kryo();
    Object last;

    void main() {
        List.of(Point.class, State.class, Line.class, Order.class, Series.class, Text.class)
                .forEach(kryo::register);
        List.of(ArrayList.class, HashMap.class, double[].class).forEach(kryo::register);
        List<Line> lines = new ArrayList<>(IntStream.range(0, 10)
                .mapToObj(i -> new Line("item " + i, i, i * 1.5))
                .toList());
        Map<String, String> notes = new HashMap<>(Map.of("door", "back", "wrap", "gift"));
        List<Case> cases = List.of(
                of(Point.class, new Point(1234567, 1, 2, 3)),
                of(Order.class, new Order(42, "Ada Lovelace", State.PAID, lines, notes)),
                of(Series.class, new Series("pressure", new double[1000])),
                of(Text.class, new Text("lorem ipsum ".repeat(100))));
        // All cases run in every round, so that neither library's code is compiled for one type alone.
        double[][][] nanos = new double[cases.size()][2][ROUNDS];
        for (int round = -ROUNDS; round < ROUNDS; round++) {
            for (int i = 0; i < cases.size(); i++) {
                nanos[i][0][Math.max(0, round)] = time(cases.get(i).codec);
                nanos[i][1][Math.max(0, round)] = time(cases.get(i).kryo);
            }
        }
        for (int i = 0; i < cases.size(); i++) {
            double ours = median(nanos[i][0]);
            double theirs = median(nanos[i][1]);
            System.out.printf(
                    Locale.ROOT,
                    "%-7s Codec %6.0f ns, Kryo %6.0f ns, ratio %.1f%n",
                    cases.get(i).name,
                    ours,
                    theirs,
                    theirs / ours);
        }
    }

    /** Each writes to a buffer that it keeps, copies the bytes out as a message would, and reads them. */
    <T> Case of(Class<T> type, T value) {
        Codec<T> codec = Codec.of(type);
        Encoder encoder = new Encoder();
        Output output = new Output(128, -1);
        Input input = new Input();
        return new Case(
                type.getSimpleName(),
                () -> {
                    encoder.clear();
                    return new Decoder(encoder.writeChecked(value, codec).toByteArray()).readChecked(codec);
                },
                () -> {
                    output.reset();
                    kryo.writeObject(output, value);
                    input.setBuffer(output.toBytes());
                    return kryo.readObject(input, type);
                });
    }

    double time(Supplier<Object> trip) {
        long start = System.nanoTime();
        long trips = 0;
        for (; System.nanoTime() - start < ROUND_NANOS; trips += 200) {
            for (int i = 0; i < 200; i++) {
                last = trip.get();
            }
        }
        return (double) (System.nanoTime() - start) / trips;
    }

    static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }
}
