import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * The classic first MPI program, written for Open MPI's Java bindings: the ranks share the integral of 4 / (1 + x * x) from
 * 0 to 1, which is pi.
 *
 * <pre>./yonder run -n 4 examples/MpiPi.java [INTERVALS]</pre>
 */
public class MpiPi {
    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();

        int[] intervals = new int[1];
        if (rank == 0) {
            intervals[0] = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        }
        world.bcast(intervals, 1, MPI.INT, 0);

        double width = 1.0 / intervals[0];
        double[] share = new double[1];
        for (long i = rank; i < intervals[0]; i += size) {
            double x = width * (i + 0.5);
            share[0] += width * 4 / (1 + x * x);
        }

        double[] pi = new double[1];
        world.reduce(share, pi, 1, MPI.DOUBLE, MPI.SUM, 0);
        if (rank == 0) {
            System.out.printf("pi is about %.10f, by %d ranks%n", pi[0], size);
        }
        MPI.Finalize();
    }
}
