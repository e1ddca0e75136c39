import java.util.Arrays;
import mpi.*;

/** Ranks that each hold some columns of a matrix write it row by row into one file, and rank 0 reads a row back. */
public class MpiMatrixFile {
    static final int ROWS = 1000;
    static final int COLUMNS_EACH = 2;

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int columns = COLUMNS_EACH * MPI.COMM_WORLD.getSize();
        double[] mine = new double[ROWS * COLUMNS_EACH];
        Arrays.setAll(mine, i -> i / COLUMNS_EACH * columns + rank * COLUMNS_EACH + i % COLUMNS_EACH);
        String name = args.length > 0 ? args[0] : "matrix.bin";

        Datatype myColumns = Datatype.createVector(ROWS, COLUMNS_EACH, columns, MPI.DOUBLE);
        myColumns.commit();
        File file = new File(MPI.COMM_WORLD, name, MPI.MODE_CREATE | MPI.MODE_WRONLY);
        file.setView((long) rank * COLUMNS_EACH * Double.BYTES, MPI.DOUBLE, myColumns, "native");
        file.writeAll(mine, mine.length, MPI.DOUBLE);
        file.close();

        if (rank == 0) {
            double[] row = new double[columns];
            File written = new File(MPI.COMM_SELF, name, MPI.MODE_RDONLY);
            written.readAt((long) columns * Double.BYTES, row, columns, MPI.DOUBLE);
            written.close();
            System.out.println("row 1 is " + Arrays.toString(row));
        }
        MPI.Finalize();
    }
}
