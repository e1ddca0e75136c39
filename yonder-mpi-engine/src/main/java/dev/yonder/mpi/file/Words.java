package dev.yonder.mpi.file;

import dev.yonder.mpi.data.Predefined;
import dev.yonder.mpi.data.Signature;
import java.util.List;

/**
 * The numbers in one item of a datatype, as external32 needs to know them: how wide each is, and where it lies in the packed form
 * and in the file. The two differ only for the {@code long} of {@code LONG_INT}, which is C's, and has four bytes in a file.
 *
 * @param width the size in the file of every number, or 0 if there are parts
 */
record Words(long packedBytes, long fileBytes, int width, List<Part> parts) {
    private static final Words NARROWED_LONG = new Words(Long.BYTES, Integer.BYTES, Integer.BYTES, List.of());

    record Part(Words words, long copies) {}

    interface Visitor {
        /** Takes bytes that the file holds as the packed form does, but with each group of a width reversed. */
        void reversed(long packed, long file, long bytes, int width);

        /** Takes a narrowed number whose highest byte is in the range, before {@link #reversed} takes that byte. */
        default void narrowed(long packed, long file) {}
    }

    static Words of(Signature signature) {
        Predefined type = signature.predefined();
        if (type == Predefined.LONG_INT) {
            return of(List.of(new Part(NARROWED_LONG, 1), new Part(uniform(Integer.BYTES, Integer.BYTES), 1)));
        } else if (type != null && signature.runs().isEmpty()) {
            return uniform(signature.bytes(), type.unit().type.bytes());
        }
        return of(signature.runs().stream()
                .filter(run -> run.copies() > 0 && run.part().bytes() > 0)
                .map(run -> new Part(of(run.part()), run.copies()))
                .toList());
    }

    private static Words uniform(long bytes, int width) {
        return new Words(bytes, bytes, width, List.of());
    }

    private static Words of(List<Part> parts) {
        long packed = parts.stream()
                .mapToLong(part -> part.copies * part.words.packedBytes)
                .sum();
        long file = parts.stream()
                .mapToLong(part -> part.copies * part.words.fileBytes)
                .sum();
        int width = parts.isEmpty() ? 1 : parts.getFirst().words.width;
        return packed == file && width > 0 && parts.stream().allMatch(part -> part.words.width == width)
                ? uniform(packed, width)
                : new Words(packed, file, 0, parts);
    }

    boolean narrows() {
        return fileBytes < packedBytes;
    }

    /** Visits a range of the file's bytes in a row of these items. The range may start and end within numbers. */
    void visit(long from, long to, Visitor visitor) {
        visit(0, 0, from, to, visitor);
    }

    private void visit(long packedStart, long fileStart, long from, long to, Visitor visitor) {
        if (width > 0) {
            visitNumbers(packedStart - fileStart, fileStart, from, to, visitor);
            return;
        }
        for (long item = (from - fileStart) / fileBytes; fileStart + item * fileBytes < to; item++) {
            long packed = packedStart + item * packedBytes;
            long file = fileStart + item * fileBytes;
            for (Part part : parts) {
                long end = file + part.copies * part.words.fileBytes;
                if (end > from && file < to) {
                    part.words.visit(packed, file, Math.max(from, file), Math.min(to, end), visitor);
                }
                packed += part.copies * part.words.packedBytes;
                file = end;
            }
        }
    }

    /** The first bytes of a number in the file are its last in memory, so a cut number is found from its other end. */
    private void visitNumbers(long shift, long fileStart, long from, long to, Visitor visitor) {
        if (narrows() && from == fileStart) {
            visitor.narrowed(shift + fileStart, fileStart);
        }
        for (long at = from; at < to; ) {
            int skipped = (int) ((at - fileStart) % width);
            long bytes = skipped == 0 ? (to - at) / width * width : 0;
            if (bytes > 0) {
                visitor.reversed(shift + at, at, bytes, width);
            } else {
                bytes = Math.min(width - skipped, to - at);
                visitor.reversed(shift + at - skipped + width - skipped - bytes, at, bytes, (int) bytes);
            }
            at += bytes;
        }
    }
}
