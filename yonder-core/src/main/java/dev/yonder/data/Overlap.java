package dev.yonder.data;

import dev.yonder.data.Shape.Branch;
import dev.yonder.data.Shape.Parts;
import dev.yonder.data.Shape.Repeat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Decides exactly whether a shape selects a byte twice: by arithmetic where it is regular, else by sorting. */
final class Overlap {
    /** Sorting pays while a shape has at most this many runs for each part that describes it. */
    private static final long RUNS_PER_PART = 64;

    private static final long MAX_SORTED_RUNS = 1 << 24;

    private Overlap() {}

    static boolean within(Shape shape) {
        if (shape.bytes > shape.span) {
            return true;
        } else if (shape instanceof Repeat repeat) {
            return withinRepeat(repeat);
        }
        return shape instanceof Parts parts && withinParts(parts);
    }

    private static boolean withinRepeat(Repeat repeat) {
        List<Repeat> levels = new ArrayList<>();
        Shape core = repeat;
        while (core instanceof Repeat level) {
            levels.add(level);
            core = level.child;
        }
        if (core.overlapsItself()) {
            return true;
        } else if (nestWithoutTouching(levels, core.span)) {
            return false;
        } else if (repeat.stride == 0 || repeat.child.overlapsItself()) {
            return true;
        } else if (core instanceof Parts parts && isWorthSorting(repeat, parts.count)) {
            return bySorting(repeat);
        }
        long step = Math.abs(repeat.stride);
        for (long apart = 1; apart < repeat.count && apart * step < repeat.child.span; apart++) {
            if (meet(repeat.child, repeat.child, apart * step)) {
                return true;
            }
        }
        return false;
    }

    /** The order of nested repeats does not change their bytes, so this settles sub-arrays and transposes at once. */
    private static boolean nestWithoutTouching(List<Repeat> levels, long coreSpan) {
        levels.sort(Comparator.comparingLong(level -> Math.abs(level.stride)));
        long span = coreSpan;
        for (Repeat level : levels) {
            if (Math.abs(level.stride) < span) {
                return false;
            }
            span += (level.count - 1) * Math.abs(level.stride);
        }
        return true;
    }

    private static boolean withinParts(Parts parts) {
        if (parts.depth == 1 && ascendApart(parts)) {
            return false;
        } else if (isWorthSorting(parts, parts.count)) {
            return bySorting(parts);
        } else if (Arrays.stream(parts.children).anyMatch(Shape::overlapsItself)) {
            return true;
        }
        int[] order = IntStream.range(0, parts.children.length)
                .boxed()
                .sorted(Comparator.comparingLong(index -> parts.offsets[index]))
                .mapToInt(Integer::intValue)
                .toArray();
        for (int i = 0; i < order.length; i++) {
            Shape lower = parts.children[order[i]];
            for (int j = i + 1; j < order.length; j++) {
                long shift = parts.offsets[order[j]] - parts.offsets[order[i]];
                if (shift >= lower.span) {
                    break;
                } else if (meet(lower, parts.children[order[j]], shift)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean ascendApart(Parts runs) {
        for (int i = 1; i < runs.children.length; i++) {
            if (runs.offsets[i] < runs.offsets[i - 1] + runs.children[i - 1].span) {
                return false;
            }
        }
        return true;
    }

    /** Whether two shapes share a byte when the second lies {@code shift} bytes above the first. */
    static boolean meet(Shape first, Shape second, long shift) {
        if (shift >= first.span || -shift >= second.span) {
            return false;
        } else if (first instanceof Repeat one
                && second instanceof Repeat other
                && one.stride != 0
                && Math.abs(one.stride) == Math.abs(other.stride)) {
            return meetInStep(one, other, shift);
        } else if (first instanceof Branch branch && (first.span >= second.span || !(second instanceof Branch))) {
            return meetChildren(branch, second, shift);
        }
        return !(second instanceof Branch branch) || meetChildren(branch, first, -shift);
    }

    /** With equal strides, only the difference between two children's numbers matters. */
    private static boolean meetInStep(Repeat one, Repeat other, long shift) {
        return meetCopies(one.child, Math.abs(one.stride), 1 - other.count, one.count - 1, other.child, shift);
    }

    private static boolean meetChildren(Branch branch, Shape other, long shift) {
        if (branch instanceof Repeat repeat) {
            return repeat.stride == 0
                    ? meet(repeat.child, other, shift)
                    : meetCopies(repeat.child, Math.abs(repeat.stride), 0, repeat.count - 1, other, shift);
        }
        for (long i = 0; i < branch.count; i++) {
            if (meet(branch.child(i), other, shift - branch.offset(i))) {
                return true;
            }
        }
        return false;
    }

    /** Tries those copies {@code lowest..highest} of a shape, {@code step} apart, whose span reaches the other's. */
    private static boolean meetCopies(Shape shape, long step, long lowest, long highest, Shape other, long shift) {
        long from = Math.max(lowest, Math.floorDiv(shift - shape.span, step) + 1);
        long to = Math.min(highest, Math.floorDiv(shift + other.span - 1, step));
        for (long i = from; i <= to; i++) {
            if (meet(shape, other, shift - i * step)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isWorthSorting(Shape shape, long parts) {
        long limit = Math.min(MAX_SORTED_RUNS, parts * RUNS_PER_PART);
        return countRuns(shape, limit) <= limit;
    }

    /** The number of runs, or any number above the limit. */
    private static long countRuns(Shape shape, long limit) {
        if (!(shape instanceof Branch branch)) {
            return 1;
        }
        long runs = 0;
        for (long i = 0; i < branch.count && runs <= limit; i++) {
            runs += countRuns(branch.child(i), limit - runs);
        }
        return runs;
    }

    private static boolean bySorting(Shape shape) {
        long[] starts = new long[(int) countRuns(shape, MAX_SORTED_RUNS)];
        long[] ends = new long[starts.length];
        int[] filled = {0};
        shape.visit(0, 0, shape.bytes, 0, (offset, _, bytes) -> {
            starts[filled[0]] = offset;
            ends[filled[0]++] = offset + bytes;
        });
        Arrays.sort(starts);
        Arrays.sort(ends);
        return IntStream.range(1, starts.length).anyMatch(i -> starts[i] < ends[i - 1]);
    }
}
