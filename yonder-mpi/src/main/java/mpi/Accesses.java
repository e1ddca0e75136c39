package mpi;

import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A window's data calls, from MPI's counts and datatypes to bytes and layouts. Offsets are in bytes. */
final class Accesses {
    /** Gets from afar overlap until so many are under way. */
    private static final int MOST_PENDING = 1024;

    private final Window window;
    private final boolean[] mapped;
    private final RecentView sources = new RecentView();
    private final RecentView results = new RecentView();
    private final List<dev.yonder.Request<?>> pending = new ArrayList<>();
    private volatile boolean anyPending;

    Accesses(Window window) {
        this.window = window;
        mapped = new boolean[window.size()];
        for (int rank = 0; rank < mapped.length; rank++) {
            mapped[rank] = window.mapped(rank).isPresent();
        }
    }

    private static Layout all(int count, Layout item) {
        return item.repeat(Items.checkedCount(count));
    }

    /** Gives the size of a transfer whose two sides are the same run of bytes, or else a negative number. */
    private static long sameRun(int count, Datatype type, int otherCount, Datatype otherType) {
        return type.equals(otherType) && count == otherCount && count > 0 ? count * type.denseBytes() : -1;
    }

    private static void requireFit(long sent, long room) {
        if (sent > room) {
            throw new Misuse(
                    MPI.ERR_TRUNCATE, sent + " bytes do not fit the " + room + " that the other side describes");
        }
    }

    private static void requireCompatible(Datatype type, Datatype other) {
        Predefined one = type.committedMap().element();
        Predefined two = other.committedMap().element();
        if (one != two
                && Stream.of(one, two).allMatch(element -> element != null && element.unit() != Predefined.BYTE)) {
            throw new Misuse(MPI.ERR_TYPE, "one side has elements of MPI." + one + ", and the other of MPI." + two);
        }
    }

    private static boolean match(Layout one, Layout other) {
        return one.bytes() == other.bytes()
                && one.elements() == other.elements()
                && one.type().equals(other.type());
    }

    void put(Buffer origin, int count, Datatype type, int rank, long offset, int targetCount, Datatype targetType) {
        long bytes = sameRun(count, type, targetCount, targetType);
        if (bytes <= 0) {
            putSpread(origin, count, type, rank, offset, targetCount, targetType);
            return;
        }
        window.put(rank, offset, sources.first(origin, bytes), 0, bytes);
    }

    private void putSpread(
            Buffer origin, int count, Datatype type, int rank, long offset, int targetCount, Datatype targetType) {
        requireCompatible(type, targetType);
        Items items = Items.of(origin, count, type);
        Layout here = all(count, type.map().layout());
        Layout there = all(targetCount, targetType.map().layout());
        requireFit(here.bytes(), there.bytes());
        if (here.bytes() > 0 && match(here, there)) {
            window.put(rank, offset, there, Buffers.memoryOf(origin), 0, here);
        } else {
            MemorySegment packed = items.source();
            there.forEachRun(
                    0,
                    here.bytes(),
                    (start, position, bytes) -> window.put(rank, offset + start, packed, position, bytes));
        }
    }

    /** Gives the request of a get that is still under way, or else null. */
    dev.yonder.@Nullable Request<?> get(
            Buffer origin, int count, Datatype type, int rank, long offset, int targetCount, Datatype targetType) {
        long bytes = sameRun(count, type, targetCount, targetType);
        if (bytes <= 0) {
            return getSpread(origin, count, type, rank, offset, targetCount, targetType);
        }
        MemorySegment memory = results.first(origin, bytes);
        if (!mapped[rank]) {
            return window.getAsync(rank, offset, memory);
        }
        window.get(rank, offset, memory, 0, bytes);
        return null;
    }

    private dev.yonder.@Nullable Request<?> getSpread(
            Buffer origin, int count, Datatype type, int rank, long offset, int targetCount, Datatype targetType) {
        requireCompatible(type, targetType);
        Items items = Items.of(origin, count, type);
        Layout here = all(count, type.map().layout());
        Layout there = all(targetCount, targetType.map().layout());
        requireFit(there.bytes(), here.bytes());
        if (here.bytes() > 0 && match(here, there)) {
            return window.getAsync(rank, offset, there, Buffers.memoryOf(origin), 0, here);
        }
        MemorySegment packed = items.destination();
        there.forEachRun(
                0,
                there.bytes(),
                (start, position, bytes) -> window.get(rank, offset + start, packed, position, bytes));
        items.settle(there.bytes());
        return null;
    }

    /** Keeps a get for {@link #awaitGets}, so that its failure is seen. */
    synchronized void track(dev.yonder.Request<?> get) {
        pending.add(get);
        anyPending = true;
        if (pending.size() == MOST_PENDING) {
            awaitPending();
        }
    }

    void awaitGets() {
        if (anyPending) {
            awaitPending();
        }
    }

    private synchronized void awaitPending() {
        try {
            dev.yonder.Request.awaitAll(pending);
        } finally {
            pending.clear();
            anyPending = false;
        }
    }

    private static Items operands(Buffer buffer, int count, Datatype type, Predefined element) {
        Checks.require(
                type.committedMap().element() == element,
                MPI.ERR_TYPE,
                "all sides of an accumulate need elements of one and the same type");
        return Items.of(buffer, count, type.map().cells());
    }

    void accumulate(
            Buffer origin,
            int count,
            Datatype type,
            int rank,
            long offset,
            int targetCount,
            Datatype targetType,
            Op op) {
        Predefined element = targetType.committedMap().requireElement();
        Checks.require(!op.equals(MPI.NO_OP), MPI.ERR_OP, "NO_OP is for calls that fetch");
        dev.yonder.data.Op operator = op.forWindow(element);
        MemorySegment source = operands(origin, count, type, element).source();
        Layout there = all(targetCount, targetType.map().cells());
        requireFit(source.byteSize(), there.bytes());
        if (!there.isContiguous() && source.byteSize() == there.bytes()) {
            window.accumulate(
                    rank, offset, there, operator, source, 0, Layout.contiguous(element.type, there.elements()));
        } else {
            there.forEachRun(
                    0,
                    source.byteSize(),
                    (start, position, bytes) -> window.accumulate(
                            rank, offset + start, operator, element.type, source.asSlice(position, bytes)));
        }
    }

    void getAccumulate(
            Buffer origin,
            int count,
            Datatype type,
            Buffer result,
            int resultCount,
            Datatype resultType,
            int rank,
            long offset,
            int targetCount,
            Datatype targetType,
            Op op) {
        Predefined element = targetType.committedMap().requireElement();
        dev.yonder.data.Op operator = op.forWindow(element);
        MemorySegment source = op.equals(MPI.NO_OP)
                ? MemorySegment.NULL
                : operands(origin, count, type, element).source();
        Items fetched = operands(result, resultCount, resultType, element);
        Layout there = all(targetCount, targetType.map().cells());
        long changed = source.byteSize();
        requireFit(changed, there.bytes());
        requireFit(there.bytes(), fetched.bytes());
        MemorySegment earlier = fetched.destination();
        if (!there.isContiguous() && (changed == there.bytes() || op.equals(MPI.NO_OP))) {
            Layout packed = Layout.contiguous(element.type, there.elements());
            window.getAccumulate(rank, offset, there, operator, source, 0, packed, earlier, 0, packed);
        } else {
            there.forEachRun(
                    0,
                    changed,
                    (start, position, bytes) -> window.getAccumulate(
                            rank,
                            offset + start,
                            operator,
                            element.type,
                            source.asSlice(position, bytes),
                            earlier.asSlice(position, bytes)));
            there.forEachRun(
                    changed,
                    there.bytes() - changed,
                    (start, position, bytes) -> window.getAccumulate(
                            rank,
                            offset + start,
                            dev.yonder.data.Op.NO_OP,
                            element.type,
                            MemorySegment.NULL,
                            earlier.asSlice(position, bytes)));
        }
        fetched.settle(there.bytes());
    }

    void fetchAndOp(Buffer origin, Buffer result, Datatype type, int rank, long offset, Op op) {
        Predefined element = Checks.present(type.predefined(), MPI.ERR_TYPE, "fetchAndOp needs a predefined datatype");
        if (element.unit() != element) {
            getAccumulate(origin, 1, type, result, 1, type, rank, offset, 1, type, op);
            return;
        }
        MemorySegment earlier = Scalars.place(result, element.type);
        long operand = op.equals(MPI.NO_OP) ? 0 : Scalars.read(origin, element.type);
        Scalars.write(
                earlier, element.type, window.fetchAndOp(rank, offset, op.forWindow(element), element.type, operand));
    }

    void compareAndSwap(Buffer origin, Buffer compare, Buffer result, Datatype type, int rank, long offset) {
        Predefined element = type.predefined();
        if (element == null || !element.type.supports(dev.yonder.data.Op.XOR)) {
            throw new Misuse(MPI.ERR_TYPE, "compareAndSwap needs a predefined integer, boolean or byte type");
        }
        DataType bits = element.type;
        MemorySegment earlier = Scalars.place(result, bits);
        Scalars.write(
                earlier,
                bits,
                window.compareAndExchange(rank, offset, bits, Scalars.read(compare, bits), Scalars.read(origin, bits)));
    }
}
