package dev.yonder.grid;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Steps of -1, 0 or 1 in each dimension. In a list, an even entry and the next one are opposites. */
final class Offsets {
    private Offsets() {}

    static int[] of(int direction, int dimensions) {
        int[] offset = new int[dimensions];
        offset[direction / 2] = direction % 2 == 0 ? 1 : -1;
        return offset;
    }

    static List<int[]> faces(int dimensions) {
        return IntStream.range(0, 2 * dimensions)
                .mapToObj(direction -> of(direction, dimensions))
                .toList();
    }

    static List<int[]> withCorners(int dimensions) {
        Lattice cube = Lattice.of(IntStream.generate(() -> 3).limit(dimensions).toArray());
        List<int[]> offsets = new ArrayList<>();
        for (long point = cube.points() / 2 + 1; point < cube.points(); point++) {
            int[] offset = Arrays.stream(cube.coordinatesOf(point))
                    .map(coordinate -> coordinate - 1)
                    .toArray();
            offsets.add(offset);
            offsets.add(opposite(offset));
        }
        return offsets;
    }

    static int[] opposite(int[] offset) {
        return Arrays.stream(offset).map(step -> -step).toArray();
    }
}
