package dev.yonder.mpi.window;

import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.data.Operator;
import dev.yonder.mpi.data.Predefined;
import dev.yonder.mpi.data.Scalars;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A window's data calls, from MPI's counts and datatypes to bytes and layouts. Offsets are in bytes. */
public final class Accesses {
    /** Gets from afar overlap until so many are under way. */
    private static final int MOST_PENDING = 1024;

    private final Window window;
    private final boolean[] mapped;
    private final List<Request<?>> pending = new ArrayList<>();
    private volatile boolean anyPending;

    public Accesses(Window window) {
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
    private static long sameRun(int count, ItemType type, int otherCount, ItemType otherType) {
        return type.equals(otherType) && count == otherCount && count > 0 ? count * type.denseBytes() : -1;
    }

    private static void requireFit(long sent, long room) {
        if (sent > room) {
            throw new Misuse(
                    ErrorClass.TRUNCATE, sent + " bytes do not fit the " + room + " that the other side describes");
        }
    }

    private static void requireCompatible(ItemType type, ItemType other) {
        Predefined one = type.committedMap().element();
        Predefined two = other.committedMap().element();
        if (one != two
                && Stream.of(one, two).allMatch(element -> element != null && element.unit() != Predefined.BYTE)) {
            throw new Misuse(ErrorClass.TYPE, "one side has elements of MPI." + one + ", and the other of MPI." + two);
        }
    }

    private static boolean match(Layout one, Layout other) {
        return one.bytes() == other.bytes()
                && one.elements() == other.elements()
                && one.type().equals(other.type());
    }

    public void put(
            Buffer origin, int count, ItemType type, int rank, long offset, int targetCount, ItemType targetType) {
        long bytes = sameRun(count, type, targetCount, targetType);
        if (bytes <= 0) {
            putSpread(origin, count, type, rank, offset, targetCount, targetType);
            return;
        }
        MemorySegment memory = Buffers.memoryOf(origin);
        Buffers.requireRoom(memory.byteSize(), 0, bytes);
        window.put(rank, offset, memory, 0, bytes);
    }

    private void putSpread(
            Buffer origin, int count, ItemType type, int rank, long offset, int targetCount, ItemType targetType) {
        requireCompatible(type, targetType);
        Items items = new Data(origin, 0, count, type).items();
        Layout here = all(count, type.map().layout());
        Layout there = all(targetCount, targetType.map().layout());
        requireFit(here.bytes(), there.bytes());
        if (here.bytes() > 0 && match(here, there)) {
            window.put(rank, offset, there, items.memory(), items.lowestByte() - here.lowestByte(), here);
        } else {
            MemorySegment packed = items.source();
            there.forEachRun(
                    0,
                    here.bytes(),
                    (start, position, bytes) -> window.put(rank, offset + start, packed, position, bytes));
        }
    }

    /** Gives the request of a get that is still under way, or else null. */
    public @Nullable Request<?> get(
            Buffer origin, int count, ItemType type, int rank, long offset, int targetCount, ItemType targetType) {
        long bytes = sameRun(count, type, targetCount, targetType);
        if (bytes <= 0) {
            return getSpread(origin, count, type, rank, offset, targetCount, targetType);
        }
        MemorySegment memory = Buffers.first(Buffers.memoryOf(origin), bytes);
        if (!mapped[rank] && !Buffers.isConfined(memory)) {
            return window.getAsync(rank, offset, memory);
        }
        window.get(rank, offset, memory, 0, bytes);
        return null;
    }

    private @Nullable Request<?> getSpread(
            Buffer origin, int count, ItemType type, int rank, long offset, int targetCount, ItemType targetType) {
        requireCompatible(type, targetType);
        Items items = new Data(origin, 0, count, type).items();
        Layout here = all(count, type.map().layout());
        Layout there = all(targetCount, targetType.map().layout());
        requireFit(there.bytes(), here.bytes());
        if (here.bytes() > 0 && match(here, there)) {
            long start = items.lowestByte() - here.lowestByte();
            if (!Buffers.isConfined(items.memory())) {
                return window.getAsync(rank, offset, there, items.memory(), start, here);
            }
            window.get(rank, offset, there, items.memory(), start, here);
            return null;
        }
        MemorySegment packed = items.destination();
        DataType element = there.type().orElse(null);
        if (element != null && there.bytes() > 0) {
            window.get(rank, offset, there, packed, 0, Layout.contiguous(element, there.elements()));
        } else {
            there.forEachRun(
                    0,
                    there.bytes(),
                    (start, position, bytes) -> window.get(rank, offset + start, packed, position, bytes));
        }
        items.settle(there.bytes());
        return null;
    }

    /** Keeps a get for {@link #awaitGets}, so that its failure is seen. */
    public synchronized void track(Request<?> get) {
        pending.add(get);
        anyPending = true;
        if (pending.size() == MOST_PENDING) {
            awaitPending();
        }
    }

    public void awaitGets() {
        if (anyPending) {
            awaitPending();
        }
    }

    private synchronized void awaitPending() {
        try {
            Request.awaitAll(pending);
        } finally {
            pending.clear();
            anyPending = false;
        }
    }

    private static Items operands(Buffer buffer, int count, ItemType type, Predefined element) {
        Checks.require(
                type.committedMap().element() == element,
                ErrorClass.TYPE,
                "all sides of an accumulate need elements of one and the same type");
        return new Data(buffer, 0, count, type.cells()).items();
    }

    public void accumulate(
            Buffer origin,
            int count,
            ItemType type,
            int rank,
            long offset,
            int targetCount,
            ItemType targetType,
            Operator op) {
        Predefined element = targetType.committedMap().requireElement();
        Checks.require(!op.isNoOp(), ErrorClass.OP, "NO_OP is for calls that fetch");
        Op operator = op.forWindow(element);
        long bytes = sameRun(count, type, targetCount, targetType);
        if (bytes > 0) {
            window.accumulate(rank, offset, operator, element.type, Buffers.first(Buffers.memoryOf(origin), bytes));
        } else {
            accumulateSpread(
                    operands(origin, count, type, element).source(), rank, offset, targetCount, targetType, operator);
        }
    }

    private void accumulateSpread(
            MemorySegment source, int rank, long offset, int targetCount, ItemType targetType, Op operator) {
        Predefined element = targetType.map().requireElement();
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

    public void getAccumulate(
            Buffer origin,
            int count,
            ItemType type,
            Buffer result,
            int resultCount,
            ItemType resultType,
            int rank,
            long offset,
            int targetCount,
            ItemType targetType,
            Operator op) {
        Predefined element = targetType.committedMap().requireElement();
        Op operator = op.forWindow(element);
        MemorySegment source = op.isNoOp()
                ? MemorySegment.NULL
                : operands(origin, count, type, element).source();
        Items fetched = operands(result, resultCount, resultType, element);
        Layout there = all(targetCount, targetType.map().cells());
        long changed = source.byteSize();
        requireFit(changed, there.bytes());
        requireFit(there.bytes(), fetched.bytes());
        MemorySegment earlier = fetched.destination();
        if (!there.isContiguous() && (changed == there.bytes() || op.isNoOp())) {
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
                            Op.NO_OP,
                            element.type,
                            MemorySegment.NULL,
                            earlier.asSlice(position, bytes)));
        }
        fetched.settle(there.bytes());
    }

    public void fetchAndOp(Buffer origin, Buffer result, ItemType type, int rank, long offset, Operator op) {
        Predefined element =
                Checks.present(type.predefined(), ErrorClass.TYPE, "fetchAndOp needs a predefined datatype");
        if (element.unit() != element) {
            getAccumulate(origin, 1, type, result, 1, type, rank, offset, 1, type, op);
            return;
        }
        MemorySegment earlier = Scalars.place(result, 0, element.type);
        long operand = op.isNoOp() ? 0 : Scalars.read(origin, 0, element.type);
        Scalars.write(
                earlier,
                0,
                element.type,
                window.fetchAndOp(rank, offset, op.forWindow(element), element.type, operand));
    }

    public void compareAndSwap(Buffer origin, Buffer compare, Buffer result, ItemType type, int rank, long offset) {
        Predefined element = type.predefined();
        if (element == null || !element.type.supports(Op.XOR)) {
            throw new Misuse(ErrorClass.TYPE, "compareAndSwap needs a predefined integer, boolean or byte type");
        }
        DataType bits = element.type;
        MemorySegment earlier = Scalars.place(result, 0, bits);
        Scalars.write(
                earlier,
                0,
                bits,
                window.compareAndExchange(
                        rank, offset, bits, Scalars.read(compare, 0, bits), Scalars.read(origin, 0, bits)));
    }
}
