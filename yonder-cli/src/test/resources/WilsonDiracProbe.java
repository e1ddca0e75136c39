import dev.yonder.data.Op;
import dev.yonder.grid.Block;
import dev.yonder.grid.Lattice;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Measures the example's operator for WilsonDiracTest. It is compiled beside the example, since no package can import that.
 * Random fields depend on the site alone, so they are the same on every grid.
 */
public final class WilsonDiracProbe implements BiFunction<Block, Lattice, Map<String, Double>> {
    private static final double KAPPA = 0.1;

    @Override
    public Map<String, Double> apply(Block block, Lattice sites) {
        Map<String, Double> results = new HashMap<>();
        try (WilsonDirac free = new WilsonDirac(block, KAPPA, WilsonDirac.unitLinks(block, false))) {
            double[] wave = field(block, at -> planeWave(sites, at));
            results.put("plane wave", free.norm2(times(free, wave, false)) / free.norm2(wave));
        }
        try (WilsonDirac gauged = new WilsonDirac(block, KAPPA, field(block, at -> pureGauge(sites, at)))) {
            double[] source = field(block, at -> turnedSource(sites, at));
            double[] solution = gauged.solve(source);
            results.put("gauged origin", dot(block, source, solution));
            results.put("gauged norm2", gauged.norm2(solution));
        }
        try (WilsonDirac dirac = new WilsonDirac(block, KAPPA, field(block, at -> randomLinks(sites, at)))) {
            double[] left = field(block, at -> gaussians(10 * sites.pointAt(at) + 5, 24));
            double[] right = field(block, at -> gaussians(10 * sites.pointAt(at) + 6, 24));
            results.put("<a, D b>", dot(block, left, times(dirac, right, false)));
            results.put("<g5 D g5 a, b>", dot(block, gamma5(times(dirac, gamma5(left), false)), right));
            results.put("<D^H a, b>", dot(block, times(dirac, left, true), right));
            results.put("<D a, b>", dot(block, times(dirac, left, false), right));
        }
        return results;
    }

    private static double[] field(Block block, Function<int[], double[]> site) {
        return IntStream.range(0, block.length())
                .mapToObj(index -> site.apply(WilsonDirac.coordinatesOf(block, index)))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    /** One wavelength in every dimension, times a fixed spinor. */
    private static double[] planeWave(Lattice sites, int[] at) {
        double phase = 0;
        for (int mu = 0; mu < 4; mu++) {
            phase += 2 * Math.PI * at[mu] / sites.size(mu);
        }
        double[] spinor = gaussians(-1, 24);
        for (int i = 0; i < 24; i += 2) {
            double real = spinor[i];
            spinor[i] = real * Math.cos(phase) - spinor[i + 1] * Math.sin(phase);
            spinor[i + 1] = real * Math.sin(phase) + spinor[i + 1] * Math.cos(phase);
        }
        return spinor;
    }

    /** Unit links after the transformation U_mu(x) = G(x) G(x + mu)^H. */
    private static double[] pureGauge(Lattice sites, int[] at) {
        double[] links = new double[72];
        double[] here = gauge(sites, at);
        for (int mu = 0; mu < 4; mu++) {
            int[] next = at.clone();
            next[mu]++;
            double[] there = gauge(sites, next);
            for (int element = 0; element < 9; element++) {
                System.arraycopy(rowProduct(here, element / 3, there, element % 3), 0, links, 18 * mu + 2 * element, 2);
            }
        }
        return links;
    }

    /** G times a unit source at the origin, in spin 2 and colour 1. */
    private static double[] turnedSource(Lattice sites, int[] at) {
        double[] spinor = new double[24];
        for (int row = 0; row < 3 && sites.pointAt(at) == 0; row++) {
            System.arraycopy(gauge(sites, at), 6 * row + 2, spinor, 12 + 2 * row, 2);
        }
        return spinor;
    }

    private static double[] gauge(Lattice sites, int[] at) {
        return specialUnitary(10 * sites.pointAt(at) + 4);
    }

    private static double[] randomLinks(Lattice sites, int[] at) {
        double[] links = new double[72];
        for (int mu = 0; mu < 4; mu++) {
            System.arraycopy(specialUnitary(10 * sites.pointAt(at) + mu), 0, links, 18 * mu, 18);
        }
        return links;
    }

    /** Two orthonormal rows, and the conjugate of their cross product. */
    private static double[] specialUnitary(long seed) {
        double[] m = gaussians(seed, 18);
        normalise(m, 0);
        double[] overlap = rowProduct(m, 1, m, 0);
        for (int i = 0; i < 6; i += 2) {
            m[6 + i] -= overlap[0] * m[i] - overlap[1] * m[i + 1];
            m[7 + i] -= overlap[0] * m[i + 1] + overlap[1] * m[i];
        }
        normalise(m, 1);
        for (int i = 0; i < 6; i += 2) {
            int j = (i + 2) % 6;
            int k = (i + 4) % 6;
            m[12 + i] = m[j] * m[6 + k] - m[j + 1] * m[7 + k] - m[k] * m[6 + j] + m[k + 1] * m[7 + j];
            m[13 + i] = -(m[j] * m[7 + k] + m[j + 1] * m[6 + k] - m[k] * m[7 + j] - m[k + 1] * m[6 + j]);
        }
        return m;
    }

    private static void normalise(double[] matrix, int row) {
        double length = Math.sqrt(rowProduct(matrix, row, matrix, row)[0]);
        for (int i = 6 * row; i < 6 * row + 6; i++) {
            matrix[i] /= length;
        }
    }

    /** A row of a, times the conjugate of a row of b. */
    private static double[] rowProduct(double[] a, int rowOfA, double[] b, int rowOfB) {
        double[] sum = new double[2];
        for (int i = 6 * rowOfA, j = 6 * rowOfB; i < 6 * rowOfA + 6; i += 2, j += 2) {
            sum[0] += a[i] * b[j] + a[i + 1] * b[j + 1];
            sum[1] += a[i + 1] * b[j] - a[i] * b[j + 1];
        }
        return sum;
    }

    private static double[] gaussians(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] values = new double[count];
        Arrays.setAll(values, _ -> random.nextGaussian());
        return values;
    }

    private static double[] gamma5(double[] psi) {
        double[] result = new double[psi.length];
        Arrays.setAll(result, i -> i % 24 < 12 ? psi[i] : -psi[i]);
        return result;
    }

    private static double[] times(WilsonDirac dirac, double[] psi, boolean adjoint) {
        double[] result = new double[psi.length];
        dirac.apply(psi, result, adjoint);
        return result;
    }

    /** The real part, which for random vectors says as much as the whole. */
    private static double dot(Block block, double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return block.grid().team().allReduceDouble(Op.SUM, sum);
    }
}
