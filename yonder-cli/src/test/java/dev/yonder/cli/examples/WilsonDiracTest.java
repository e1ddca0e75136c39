package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.cli.testing.Command;
import dev.yonder.grid.Block;
import dev.yonder.grid.Grid;
import dev.yonder.grid.Lattice;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WilsonDiracTest {
    private static final Example EXAMPLE = new Example("WilsonDirac");

    /** No two sizes are alike, so that no mixed-up dimension goes unseen, and two do not divide evenly. */
    private static final Lattice SITES = Lattice.of(4, 3, 5, 6).periodic();

    private static URLClassLoader loader;
    private static Map<String, Double> alone;

    @BeforeAll
    static void compile(@TempDir Path classes) throws Exception {
        String example = Command.ROOT.resolve("examples/WilsonDirac.java").toString();
        String probe = Path.of(Command.TEST_CLASSES, "WilsonDiracProbe.java").toString();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-cp", Command.CORE_CLASSES, "-d", classes.toString(), example, probe);
        assertThat(status).isZero();
        loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, Job.class.getClassLoader());
        alone = probe("shm", Lattice.of(1, 1, 1, 1));
    }

    @AfterAll
    static void closeLoader() throws Exception {
        loader.close();
    }

    /** The values are sums over the momenta of the free field. */
    @ParameterizedTest
    @CsvSource({
        "2, shm, periodic, 0.997782029596, 1.274271946658",
        "4, tcp, antiperiodic, 0.988795629136, 1.227930085818"
    })
    void thePointSourceHasItsKnownSolution(int ranks, String transport, String time, double origin, double norm2) {
        List<String> lines = EXAMPLE.lines(ranks, transport, "4x4x4x4", 0.1, time);
        assertThat(lines).hasSize(3);
        assertThat(valueOf(lines.get(0), "origin")).isCloseTo(origin, within(1.1e-12));
        assertThat(valueOf(lines.get(1), "norm2")).isCloseTo(norm2, within(1.1e-12));
        assertThat(lines.get(2)).containsPattern("[\\d.]+ GFLOP/s, [\\d.]+% of the time spent waiting");
    }

    @Test
    void aSingularOperatorIsReported() {
        assertThat(EXAMPLE.refusal("2x2x2x2", 0.125, "periodic")).contains("singular", "0.125");
    }

    @ParameterizedTest
    @CsvSource({"shm, 2x1x3x1", "tcp, 1x3x1x2", "sim, 1x1x2x1", "auto, 4x1x1x1"})
    void theOperatorHasItsSymmetriesOnEveryGrid(String transport, String shape) throws Exception {
        int[] sizes =
                Arrays.stream(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray();
        Map<String, Double> results = probe(transport, Lattice.of(sizes));
        alone.forEach((name, value) -> assertThat(results.get(name)).as(name).isCloseTo(value, within(1e-10)));

        assertThat(results.get("plane wave")).isCloseTo(freeField(new int[] {1, 1, 1, 1})[1], within(1e-12));
        double origin = 0;
        double norm2 = 0;
        for (long momentum = 0; momentum < SITES.points(); momentum++) {
            double[] terms = freeField(SITES.coordinatesOf(momentum));
            origin += terms[0] / terms[1] / (double) SITES.points();
            norm2 += 1 / terms[1] / (double) SITES.points();
        }
        assertThat(results.get("gauged origin")).isCloseTo(origin, within(1e-12));
        assertThat(results.get("gauged norm2")).isCloseTo(norm2, within(1e-12));

        assertThat(results.get("<a, D b>"))
                .isCloseTo(results.get("<g5 D g5 a, b>"), within(1e-10))
                .isCloseTo(results.get("<D^H a, b>"), within(1e-10))
                .isNotCloseTo(results.get("<D a, b>"), within(0.1));
    }

    /** At a momentum, D is A + i g.b. Gives A, and A^2 + b^2. */
    private static double[] freeField(int[] waves) {
        double a = 1;
        double b2 = 0;
        for (int mu = 0; mu < 4; mu++) {
            double p = 2 * Math.PI * waves[mu] / SITES.size(mu);
            a -= 0.2 * Math.cos(p);
            b2 += Math.pow(0.2 * Math.sin(p), 2);
        }
        return new double[] {a, a * a + b2};
    }

    private static Map<String, Double> probe(String transport, Lattice shape) throws Exception {
        @SuppressWarnings("unchecked") // The class is not known when this one is compiled.
        BiFunction<Block, Lattice, Map<String, Double>> probe = (BiFunction<Block, Lattice, Map<String, Double>>)
                loader.loadClass("WilsonDiracProbe").getConstructor().newInstance();
        AtomicReference<Map<String, Double>> results = new AtomicReference<>();
        JobOptions options = JobOptions.defaults()
                .with("yonder.transport", transport)
                .with("yonder.hosts", transport.equals("auto") ? "2" : "1");
        Job.runInProcess(
                (int) shape.points(),
                options,
                job -> results.set(probe.apply(Block.of(Grid.of(job, shape.periodic()), SITES), SITES)));
        return results.get();
    }

    private static double valueOf(String line, String name) {
        assertThat(line).matches(name + " = \\d\\.\\d{12}");
        return Double.parseDouble(line.substring(name.length() + 3));
    }
}
