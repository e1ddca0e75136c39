/**
 * A ring for each direction in a mapped file. A piece is a flag of 8 bytes and its data, so a small message and its
 * flag arrive in one cache line. Every word has one writer.
 *
 * <pre>
 * | the reader's position, alone on a page | the ring | room for a piece that runs over the ring's end |
 * </pre>
 */
final class SharedWire extends Wire {
    private static final int PAGE = 4096;
    private static final int RING = 2 << 20;
    private static final int PIECE = 16 << 10;
    private static final int FLAG = 8;

    private final long outgoing = map("ring" + RANK, PAGE + RING + PIECE).address();
    private final long incoming = map("ring" + PEER, PAGE + RING + PIECE).address();
    private long writePosition;
    private long writeLimit;
    private long readPosition;

    @Override
    int write(Object base, long offset, int bytes) {
        int piece = Math.min(bytes, PIECE);
        long end = writePosition + FLAG + piece;
        if (end + FLAG > writeLimit) {
            writeLimit = UNSAFE.getLongAcquire(null, outgoing) + RING;
            return 0;
        }
        long flag = address(outgoing, writePosition);
        UNSAFE.copyMemory(base, offset, null, flag + FLAG, piece);
        // The reader looks there next, and must not take the last lap's data for a flag.
        UNSAFE.putLong(address(outgoing, end), 0);
        UNSAFE.putLongRelease(null, flag, 1);
        writePosition = end;
        return piece;
    }

    @Override
    int read(Object base, long offset, int bytes) {
        long flag = address(incoming, readPosition);
        if (UNSAFE.getLongAcquire(null, flag) == 0) {
            return 0;
        }
        int piece = Math.min(bytes, PIECE);
        UNSAFE.copyMemory(null, flag + FLAG, base, offset, piece);
        readPosition += FLAG + piece;
        UNSAFE.putLongRelease(null, incoming, readPosition);
        return piece;
    }

    private static long address(long mapping, long position) {
        return mapping + PAGE + (position & (RING - 1));
    }
}
