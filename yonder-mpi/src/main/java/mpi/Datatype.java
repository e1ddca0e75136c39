package mpi;

import dev.yonder.data.Layout;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A selection of elements in a buffer. Sizes, bounds and extents are reported in elements of the Java array that holds the
 * type, which for structs and pairs are bytes. Every call is local.
 */
public final class Datatype implements Freeable, Cloneable {
    private final Attributes attributes = new Attributes(Attributes.Kind.DATATYPE);
    private final @Nullable Predefined predefined;
    private @Nullable TypeMap map;
    private boolean committed;
    /** The size of one item if the type is ready for use and its items lie in memory as they travel; else negative. */
    private long denseBytes = -1;

    Datatype() {
        predefined = null;
    }

    Datatype(Predefined predefined) {
        this.predefined = predefined;
        map = TypeMap.of(predefined);
        attributes.rename("MPI_" + predefined);
        markCommitted();
    }

    private Datatype(TypeMap map) {
        predefined = null;
        this.map = map;
    }

    TypeMap map() {
        return Checks.present(map, MPI.ERR_TYPE, "the datatype is null or was freed");
    }

    TypeMap committedMap() {
        TypeMap known = map();
        Checks.require(committed, MPI.ERR_TYPE, "the datatype has not been committed");
        return known;
    }

    long denseBytes() {
        return denseBytes;
    }

    @Nullable
    Predefined predefined() {
        return predefined;
    }

    private void markCommitted() {
        Layout layout = map().layout();
        committed = true;
        denseBytes = Items.isDense(layout) ? layout.bytes() : -1;
    }

    private int inUnits(ToLongFunction<Layout> measure) throws MPIException {
        return Errhandler.call(() -> {
            long units = measure.applyAsLong(map().layout()) / map().unit().type.bytes();
            return units == (int) units ? (int) units : MPI.UNDEFINED;
        });
    }

    /** Gives the lower bound. */
    public int getLb() throws MPIException {
        return inUnits(Layout::lowerBound);
    }

    /** Gives the distance from one item to the next. */
    public int getExtent() throws MPIException {
        return inUnits(Layout::extent);
    }

    /** Gives the place of the lowest element. */
    public int getTrueLb() throws MPIException {
        return inUnits(Layout::lowestByte);
    }

    /** Gives the span of the elements. */
    public int getTrueExtent() throws MPIException {
        return inUnits(layout -> layout.highestByte() + 1 - layout.lowestByte());
    }

    /** Gives the size of the elements, without gaps. */
    public int getSize() throws MPIException {
        return inUnits(Layout::bytes);
    }

    /** Makes the type ready for communication. */
    public void commit() throws MPIException {
        Errhandler.run(this::markCommitted);
    }

    /** Releases a derived type. Types that were made from it, and calls that are under way, are not affected. */
    @Override
    public void free() throws MPIException {
        Errhandler.run(() -> Checks.require(
                predefined == null && map != null, MPI.ERR_TYPE, "a predefined or null datatype cannot be freed"));
        map = null;
        denseBytes = -1;
    }

    /** Tells whether this is {@link MPI#DATATYPE_NULL} or was freed. */
    public boolean isNull() {
        return map == null;
    }

    @Override
    public Datatype clone() {
        Datatype copy = new Datatype(map());
        copy.attributes.inherit(attributes);
        if (committed) {
            copy.markCommitted();
        }
        return copy;
    }

    /** Gives a copy, with the attributes. */
    public Datatype dup() throws MPIException {
        return Errhandler.call(this::clone);
    }

    private static Datatype derive(Supplier<TypeMap> map) throws MPIException {
        return Errhandler.call(() -> new Datatype(map.get()));
    }

    private static long[] lengths(int[] blockLengths, int[] displacements) {
        Checks.requireLength(displacements.length, blockLengths.length, "displacements");
        return IntStream.of(blockLengths).mapToLong(Items::checkedCount).toArray();
    }

    private static long[] starts(int[] displacements, int blocks) {
        return IntStream.of(displacements).limit(blocks).asLongStream().toArray();
    }

    private static TypeMap vector(int count, int blockLength, long strideBytes, Datatype oldType) {
        return oldType.map()
                .arranged(
                        Items.checkedCount(count) * Items.checkedCount(blockLength),
                        old -> old.repeat(blockLength).repeat(count, strideBytes));
    }

    private static TypeMap indexed(int[] blockLengths, int[] displacements, long unitBytes, Datatype oldType) {
        long[] lengths = lengths(blockLengths, displacements);
        long[] offsets = LongStream.of(starts(displacements, lengths.length))
                .map(start -> Math.multiplyExact(start, unitBytes))
                .toArray();
        return oldType.map()
                .arranged(
                        LongStream.of(lengths).sum(),
                        old -> Layout.struct(
                                offsets,
                                LongStream.of(lengths).mapToObj(old::repeat).toArray(Layout[]::new)));
    }

    /** Makes a row of items. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(() -> vector(1, count, 0, oldType));
    }

    /** Makes equal blocks, whose starts are a stride of extents apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(() -> vector(
                count, blockLength, Math.multiplyExact(oldType.map().layout().extent(), stride), oldType));
    }

    /** Makes equal blocks, whose starts are a stride of bytes apart. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(() -> vector(count, blockLength, stride, oldType));
    }

    /** Makes blocks at displacements in extents. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() ->
                indexed(blockLengths, displacements, oldType.map().layout().extent(), oldType));
    }

    /** Makes blocks at displacements in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> indexed(blockLengths, displacements, 1, oldType));
    }

    /** Makes blocks of any types at displacements in bytes. The extent is rounded up as for a C struct. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(() -> {
            long[] lengths = lengths(blockLengths, displacements);
            Checks.requireLength(types.length, lengths.length, "datatypes");
            return TypeMap.struct(
                    lengths,
                    starts(displacements, lengths.length),
                    Stream.of(types).limit(lengths.length).map(Datatype::map).toList());
        });
    }

    /** Makes the same elements with another lower bound and extent, both in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return derive(() -> oldType.map().withBounds(lb, extent));
    }

    /** Names the type. */
    public void setName(String name) throws MPIException {
        Errhandler.run(() -> attributes.rename(name));
    }

    /** Gives the name, or an empty text. */
    public String getName() throws MPIException {
        return attributes.name();
    }

    /** Makes a key for attributes of datatypes. */
    public static int createKeyval() throws MPIException {
        return Attributes.Kind.DATATYPE.createKey();
    }

    /** Ends the use of a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Errhandler.run(() -> Attributes.Kind.DATATYPE.freeKey(keyval));
    }

    /** Keeps a reference to a value. */
    public void setAttr(int keyval, Object value) throws MPIException {
        Errhandler.run(() -> attributes.set(keyval, value));
    }

    /** Gives an attribute, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Errhandler.<@Nullable Object>call(() -> attributes.get(keyval));
    }

    /** Removes an attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        Errhandler.run(() -> attributes.delete(keyval));
    }
}
