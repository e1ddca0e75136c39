package dev.yonder.grid;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The ways to write a number as a product with one factor for each dimension. */
final class Factors {
    interface Filter {
        boolean admits(int dimension, int factor);
    }

    private final int[] divisors;
    private final int[] chosen;
    private final Filter filter;
    private final List<int[]> found = new ArrayList<>();

    private Factors(int product, int dimensions, Filter filter) {
        this.divisors = IntStream.rangeClosed(1, (int) Math.sqrt(product))
                .filter(divisor -> product % divisor == 0)
                .flatMap(divisor -> IntStream.of(divisor, product / divisor))
                .distinct()
                .sorted()
                .toArray();
        this.chosen = new int[dimensions];
        this.filter = filter;
    }

    /** Those with small factors in the early dimensions come first. */
    static List<int[]> of(int product, int dimensions, Filter filter) {
        Factors factors = new Factors(product, dimensions, filter);
        factors.choose(0, product);
        return factors.found;
    }

    private void choose(int dimension, int rest) {
        if (dimension == chosen.length) {
            if (rest == 1) {
                found.add(chosen.clone());
            }
            return;
        }
        for (int factor : divisors) {
            if (rest % factor == 0 && filter.admits(dimension, factor)) {
                chosen[dimension] = factor;
                choose(dimension + 1, rest / factor);
            }
        }
    }
}
