package dev.yonder.array;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts an array of several dimensions into one box for each rank. Ranks count through the boxes in row-major order. */
final class Tiling {
    private final int[] cuts;
    private final Distribution[] axes;

    /** Each prime factor of the ranks, from the largest down, divides the dimension in which the boxes are longest. */
    Tiling(long[] shape, int ranks) {
        cuts = new int[shape.length];
        Arrays.fill(cuts, 1);
        for (int factor : primeFactors(ranks).reversed()) {
            int longest = 0;
            for (int axis = 1; axis < shape.length; axis++) {
                if (shape[axis] / cuts[axis] > shape[longest] / cuts[longest]) {
                    longest = axis;
                }
            }
            cuts[longest] *= factor;
        }
        axes = new Distribution[shape.length];
        Arrays.setAll(axes, axis -> Distribution.of(shape[axis], cuts[axis]));
    }

    private static List<Integer> primeFactors(int number) {
        List<Integer> factors = new ArrayList<>();
        int rest = number;
        for (int factor = 2; rest > 1; factor++) {
            for (; rest % factor == 0; rest /= factor) {
                factors.add(factor);
            }
        }
        return factors;
    }

    long[] start(int rank) {
        return corner(rank, 0);
    }

    long[] end(int rank) {
        return corner(rank, 1);
    }

    private long[] corner(int rank, int beyond) {
        long[] corner = new long[axes.length];
        int rest = rank;
        for (int axis = axes.length - 1; axis >= 0; axis--) {
            corner[axis] = axes[axis].start(rest % cuts[axis] + beyond);
            rest /= cuts[axis];
        }
        return corner;
    }

    /** The ranks that hold part of a box that is not empty. */
    List<Integer> ownersOf(long[] from, long[] to) {
        List<Integer> owners = List.of(0);
        for (int axis = 0; axis < axes.length; axis++) {
            int first = axes[axis].ownerOf(from[axis]);
            int last = axes[axis].ownerOf(to[axis] - 1);
            List<Integer> longer = new ArrayList<>();
            for (int prefix : owners) {
                for (int place = first; place <= last; place++) {
                    longer.add(prefix * cuts[axis] + place);
                }
            }
            owners = longer;
        }
        return owners;
    }
}
