package mpi;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.lang.reflect.Array;

/** The function of {@link MPI#MAXLOC} and {@link MPI#MINLOC}. Of equal values, the lower location wins. */
final class Locations extends User_function {
    private final boolean largest;

    Locations(boolean largest) {
        this.largest = largest;
    }

    @Override
    public void Call(Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype) {
        Checks.require(
                datatype.Size() == 2 && datatype.Extent() == 2,
                ErrorClass.OP,
                "MAXLOC and MINLOC need a type of pairs, such as MPI.INT2");
        for (int i = 0; i < 2 * count; i += 2) {
            int order = compare(invec, inoffset + i, inoutvec, inoutoffset + i);
            if (order == 0
                    ? compare(invec, inoffset + i + 1, inoutvec, inoutoffset + i + 1) < 0
                    : (order > 0) == largest) {
                System.arraycopy(invec, inoffset + i, inoutvec, inoutoffset + i, 2);
            }
        }
    }

    /** Reflection would take some tens of nanoseconds for each element. */
    private static int compare(Object one, int index, Object other, int otherIndex) {
        if (one instanceof double[] || one instanceof float[]) {
            // Adding zero makes the two zeros equal.
            return Double.compare(real(one, index) + 0.0, real(other, otherIndex) + 0.0);
        }
        return Long.compare(integer(one, index), integer(other, otherIndex));
    }

    private static double real(Object array, int index) {
        return array instanceof double[] doubles ? doubles[index] : ((float[]) array)[index];
    }

    private static long integer(Object array, int index) {
        if (array instanceof int[] ints) {
            return ints[index];
        }
        return array instanceof long[] longs ? longs[index] : Array.getLong(array, index);
    }
}
