// The Wilson-Dirac operator of lattice QCD, and a solver for a point source on unit links.
//
//     ./yonder run -n 4 examples/WilsonDirac.java 8x8x8x16 0.1 antiperiodic
//
// (D psi)(x) = psi(x) - kappa * sum over mu of [(1 - g_mu) U_mu(x) psi(x + mu) + (1 + g_mu) U_mu(x - mu)^H psi(x - mu)]

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.data.Op;
import dev.yonder.grid.Block;
import dev.yonder.grid.Box;
import dev.yonder.grid.Channels;
import dev.yonder.grid.Grid;
import dev.yonder.grid.LanePolicy;
import dev.yonder.grid.Lattice;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** The operator on one rank's block. Complex numbers are pairs of doubles. */
public final class WilsonDirac implements AutoCloseable {
    /** The doubles in a colour vector, in the two of a half spinor, in the four of a spinor, and in a link's 3x3 matrix. */
    static final int VECTOR = 6, HALF = 2 * VECTOR, SPINOR = 4 * VECTOR, LINK = 3 * VECTOR;

    static final int TIME = 3;
    private static final int DIRECTIONS = 8;
    private static final int OFF_RANK = -1;
    private static final int FLOPS_PER_SITE = 1320;
    private static final int MAX_ITERATIONS = 10_000;

    /**
     * The gamma matrices in a chiral basis, where g5 = diag(1, 1, -1, -1). Entry {@code 2 mu + s} says that row {@code s} of
     * g_mu has one element: this phase, in the column of this spin. Rows 2 and 3 follow, since g_mu is Hermitian.
     */
    private static final int[] PARTNER = {3, 2, 3, 2, 2, 3, 2, 3};

    private static final double[] PHASE_REAL = {0, 0, -1, 1, 0, 0, 1, 1};
    private static final double[] PHASE_IMAGINARY = {-1, -1, 0, 0, -1, 1, 0, 0};

    private final Team team;
    private final double kappa;
    private final double[] links;
    private final Channels channels;

    /** By site and direction, the next site. */
    private final int[] neighbours;

    /** By direction, the sites whose next site is on another rank, in the order that its opposite face has too. */
    private final int[][] faces = new int[DIRECTIONS][];

    private final double[] half = new double[HALF];
    private final double[] moved = new double[HALF];
    private long applications;
    private long applyingNanos;
    private long waitingNanos;

    /** The links are U_mu(x) at {@code (4 * block.index(x) + mu) * LINK}, row by row. Collective. */
    WilsonDirac(Block block, double kappa, double[] links) {
        this.team = block.grid().team();
        this.kappa = kappa;
        this.links = links;
        this.neighbours = new int[block.length() * DIRECTIONS];
        Arrays.setAll(neighbours, i -> neighbour(block, i / DIRECTIONS, i % DIRECTIONS));
        Arrays.setAll(
                faces,
                direction -> IntStream.range(0, block.length())
                        .filter(site -> neighbours[site * DIRECTIONS + direction] == OFF_RANK)
                        .toArray());
        long[] faceBytes = new long[4];
        Arrays.setAll(faceBytes, mu -> (long) faces[Grid.forward(mu)].length * HALF * Double.BYTES);
        this.channels = Channels.open(block.grid(), LanePolicy.PAIRED, faceBytes);
    }

    public static void main(String[] arguments) {
        Job.run(job -> {
            if (!String.join(" ", arguments).matches("[1-9]\\d{0,3}(x[1-9]\\d{0,3}){3} \\d*\\.?\\d+ (anti)?periodic")
                    || arguments.length != 3) {
                job.abort(2, "usage: WilsonDirac.java XxYxZxT KAPPA periodic|antiperiodic, as in 4x4x4x8 0.1 periodic");
            }
            int[] sizes = Arrays.stream(arguments[0].split("x", -1))
                    .mapToInt(Integer::parseInt)
                    .toArray();
            try {
                report(
                        job,
                        Lattice.of(sizes).periodic(),
                        Double.parseDouble(arguments[1]),
                        arguments[2].startsWith("anti"));
            } catch (IllegalArgumentException | ArithmeticException e) {
                job.abort(2, e.getMessage());
            }
        });
    }

    private static void report(Job job, Lattice sites, double kappa, boolean antiperiodic) {
        Block block = Block.of(job, sites);
        long doubles = block.owned().sites() * (4 * LINK + 6 * SPINOR);
        if (doubles > Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 10)) {
            throw new IllegalArgumentException(
                    "a rank's heap cannot hold " + block.owned().sites() + " sites");
        }
        try (WilsonDirac dirac = new WilsonDirac(block, kappa, unitLinks(block, antiperiodic))) {
            // The origin is the first site of its owner.
            boolean ownsOrigin = block.owned().contains(0, 0, 0, 0);
            double[] source = new double[block.length() * SPINOR];
            source[0] = ownsOrigin ? 1 : 0;
            double[] solution = dirac.solve(source);
            double origin = job.allReduceDouble(Op.SUM, ownsOrigin ? solution[0] : 0);
            double norm2 = dirac.norm2(solution);
            double nanos = job.allReduceDouble(Op.SUM, (double) dirac.applyingNanos) / job.size();
            double waiting = job.allReduceDouble(Op.SUM, (double) dirac.waitingNanos) / job.size();
            if (job.rank() == 0) {
                System.out.printf(Locale.ROOT, "origin = %.12f%nnorm2 = %.12f%n", origin, norm2);
                System.out.printf(
                        Locale.ROOT,
                        "%d applications on a grid of %s: %.2f GFLOP/s, %.1f%% of the time spent waiting%n",
                        dirac.applications,
                        block.grid(),
                        (double) FLOPS_PER_SITE * sites.points() * dirac.applications / nanos,
                        100 * waiting / nanos);
            }
        }
    }

    /** Antiperiodic time is a sign on the links that close it. */
    static double[] unitLinks(Block block, boolean antiperiodic) {
        double[] links = new double[block.length() * 4 * LINK];
        Box owned = block.owned();
        boolean holdsLastTime =
                block.grid().coordinate(TIME) == block.grid().shape().size(TIME) - 1;
        for (int link = 0; link < 4 * block.length(); link++) {
            boolean closes =
                    holdsLastTime && link % 4 == TIME && coordinatesOf(block, link / 4)[TIME] == owned.to(TIME) - 1;
            for (int colour = 0; colour < 3; colour++) {
                links[link * LINK + colour * (VECTOR + 2)] = antiperiodic && closes ? -1 : 1;
            }
        }
        return links;
    }

    static int[] coordinatesOf(Block block, int site) {
        int[] coordinates = new int[4];
        Arrays.setAll(
                coordinates,
                mu -> block.owned().from(mu)
                        + site / block.stride(mu) % block.owned().size(mu));
        return coordinates;
    }

    /** A dimension that is not cut wraps around within the block, and has no faces. */
    private static int neighbour(Block block, int site, int direction) {
        int mu = direction / 2;
        int[] coordinates = coordinatesOf(block, site);
        coordinates[mu] += direction == Grid.forward(mu) ? 1 : -1;
        if (block.grid().shape().size(mu) == 1) {
            coordinates[mu] = Math.floorMod(coordinates[mu], block.owned().size(mu));
        }
        return block.owned().contains(coordinates) ? block.index(coordinates) : OFF_RANK;
    }

    /** Solves D x = source by conjugate gradients on D^H D. Collective. */
    double[] solve(double[] source) {
        double[] solution = new double[source.length];
        double[] residual = source.clone();
        double[] search = new double[source.length];
        double[] work = new double[source.length];
        double goal = 1e-30 * norm2(source);
        double lastGradient = 1;
        for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
            if (norm2(residual) <= goal) {
                return solution;
            }
            apply(residual, work, true);
            double gradient = norm2(work);
            // The gradient vanishes while the residual does not only if D has a zero mode.
            if (!(gradient > 1e-24 * norm2(residual))) {
                break;
            }
            combine(search, gradient / lastGradient, 1, work);
            lastGradient = gradient;
            apply(search, work, false);
            double step = gradient / norm2(work);
            combine(solution, 1, step, search);
            combine(residual, 1, -step, work);
        }
        throw new ArithmeticException("the solver does not converge: D is singular, or nearly so, at kappa = " + kappa);
    }

    /** Sets {@code out} to D psi, or to D^H psi, which has the gamma matrices negated. Every rank calls it. */
    void apply(double[] psi, double[] out, boolean adjoint) {
        long start = System.nanoTime();
        int sign = adjoint ? -1 : 1;
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            packFace(psi, direction, sign);
        }
        channels.startAll();
        for (int site = 0; site < psi.length / SPINOR; site++) {
            hopWithinBlock(psi, out, site, sign);
        }
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            addFace(out, direction, sign);
        }
        channels.flipAll();
        applications++;
        applyingNanos += System.nanoTime() - start;
    }

    /** Half spinors travel. One that goes forward is multiplied here, where its link is, so links need no halo. */
    private void packFace(double[] psi, int direction, int sign) {
        int mu = direction / 2;
        boolean forward = direction == Grid.forward(mu);
        long start = System.nanoTime();
        MemorySegment buffer = channels.get(direction).sendBuffer();
        waitingNanos += System.nanoTime() - start;
        for (int i = 0; i < faces[direction].length; i++) {
            int site = faces[direction][i];
            project(psi, site, mu, forward ? sign : -sign);
            if (forward) {
                multiply(site, mu, true);
            }
            MemorySegment.copy(forward ? moved : half, 0, buffer, JAVA_DOUBLE, (long) i * HALF * Double.BYTES, HALF);
        }
    }

    private void hopWithinBlock(double[] psi, double[] out, int site, int sign) {
        System.arraycopy(psi, site * SPINOR, out, site * SPINOR, SPINOR);
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            int mu = direction / 2;
            int other = neighbours[site * DIRECTIONS + direction];
            if (other != OFF_RANK) {
                boolean behind = direction == Grid.backward(mu);
                project(psi, other, mu, behind ? sign : -sign);
                multiply(behind ? other : site, mu, behind);
                add(out, site, mu, behind ? sign : -sign);
            }
        }
    }

    /** What travelled in one direction belongs to the sites of the opposite face. */
    private void addFace(double[] out, int direction, int sign) {
        int mu = direction / 2;
        boolean forward = direction == Grid.forward(mu);
        long start = System.nanoTime();
        MemorySegment buffer = channels.get(direction).awaitArrival();
        waitingNanos += System.nanoTime() - start;
        for (int i = 0; i < faces[direction ^ 1].length; i++) {
            int site = faces[direction ^ 1][i];
            MemorySegment.copy(buffer, JAVA_DOUBLE, (long) i * HALF * Double.BYTES, forward ? moved : half, 0, HALF);
            if (!forward) {
                multiply(site, mu, false);
            }
            add(out, site, mu, forward ? sign : -sign);
        }
    }

    /** Sets {@code half} to the upper spins of (1 + sign g_mu) psi, which determine the lower ones. */
    private void project(double[] psi, int site, int mu, int sign) {
        for (int spin = 0; spin < 2; spin++) {
            double real = sign * PHASE_REAL[2 * mu + spin];
            double imaginary = sign * PHASE_IMAGINARY[2 * mu + spin];
            int upper = site * SPINOR + spin * VECTOR;
            int lower = site * SPINOR + PARTNER[2 * mu + spin] * VECTOR;
            for (int i = 0; i < VECTOR; i += 2) {
                half[spin * VECTOR + i] = psi[upper + i] + real * psi[lower + i] - imaginary * psi[lower + i + 1];
                half[spin * VECTOR + i + 1] =
                        psi[upper + i + 1] + real * psi[lower + i + 1] + imaginary * psi[lower + i];
            }
        }
    }

    /** Sets {@code moved} to U_mu(site), or its adjoint, times {@code half}. */
    private void multiply(int site, int mu, boolean adjoint) {
        int link = (4 * site + mu) * LINK;
        for (int row = 0; row < 3; row++) {
            double real0 = 0, imaginary0 = 0, real1 = 0, imaginary1 = 0;
            for (int column = 0; column < 3; column++) {
                int element = link + (adjoint ? column * VECTOR + 2 * row : row * VECTOR + 2 * column);
                double real = links[element];
                double imaginary = adjoint ? -links[element + 1] : links[element + 1];
                real0 += real * half[2 * column] - imaginary * half[2 * column + 1];
                imaginary0 += real * half[2 * column + 1] + imaginary * half[2 * column];
                real1 += real * half[VECTOR + 2 * column] - imaginary * half[VECTOR + 2 * column + 1];
                imaginary1 += real * half[VECTOR + 2 * column + 1] + imaginary * half[VECTOR + 2 * column];
            }
            moved[2 * row] = real0;
            moved[2 * row + 1] = imaginary0;
            moved[VECTOR + 2 * row] = real1;
            moved[VECTOR + 2 * row + 1] = imaginary1;
        }
    }

    /** Restores the lower spins of {@code moved}, and adds -kappa times the spinor to a site. */
    private void add(double[] out, int site, int mu, int sign) {
        for (int spin = 0; spin < 2; spin++) {
            double real = sign * PHASE_REAL[2 * mu + spin];
            double imaginary = -sign * PHASE_IMAGINARY[2 * mu + spin];
            int upper = site * SPINOR + spin * VECTOR;
            int lower = site * SPINOR + PARTNER[2 * mu + spin] * VECTOR;
            for (int i = 0; i < VECTOR; i += 2) {
                double a = kappa * moved[spin * VECTOR + i];
                double b = kappa * moved[spin * VECTOR + i + 1];
                out[upper + i] -= a;
                out[upper + i + 1] -= b;
                out[lower + i] -= real * a - imaginary * b;
                out[lower + i + 1] -= real * b + imaginary * a;
            }
        }
    }

    /** Collective. */
    double norm2(double[] field) {
        double sum = 0;
        for (int site = 0; site < field.length; site += SPINOR) {
            // Summing by sites keeps the rounding of many tiny terms out of the twelfth digit.
            double ofSite = 0;
            for (int i = site; i < site + SPINOR; i++) {
                ofSite += field[i] * field[i];
            }
            sum += ofSite;
        }
        return team.allReduceDouble(Op.SUM, sum);
    }

    /** Sets x to a x + b y. */
    private static void combine(double[] x, double a, double b, double[] y) {
        for (int i = 0; i < x.length; i++) {
            x[i] = a * x[i] + b * y[i];
        }
    }

    @Override
    public void close() {
        channels.close();
    }
}
