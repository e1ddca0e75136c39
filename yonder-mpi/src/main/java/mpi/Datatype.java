package mpi;

import dev.yonder.data.Layout;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.data.Predefined;
import dev.yonder.mpi.data.TypeMap;
import dev.yonder.mpi.error.Checks;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A selection of elements in a buffer. Sizes, bounds and extents are reported in elements of the Java array that holds the
 * type, which for structs and pairs are bytes. Every call is local.
 */
public final class Datatype implements Freeable, Cloneable {
    private final Attributes attributes = new Attributes(Attributes.Kind.DATATYPE);
    private ItemType core;

    Datatype(ItemType core) {
        this.core = core;
    }

    Datatype(Predefined predefined) {
        this(ItemType.of(predefined));
        attributes.rename("MPI_" + predefined);
    }

    ItemType core() {
        return core;
    }

    /** A Java null is as good as the null datatype where a call does not use its argument. */
    static ItemType coreOf(@Nullable Datatype type) {
        return type == null ? ItemType.NULL : type.core;
    }

    TypeMap map() {
        return core.map();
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
        core = Errhandler.call(core::commit);
    }

    /** Releases a derived type. Types that were made from it, and calls that are under way, are not affected. */
    @Override
    public void free() throws MPIException {
        Errhandler.run(() -> Checks.require(
                core.predefined() == null && !isNull(), MPI.ERR_TYPE, "a predefined or null datatype cannot be freed"));
        core = ItemType.NULL;
    }

    /** Tells whether this is {@link MPI#DATATYPE_NULL} or was freed. */
    public boolean isNull() {
        return core.isNull();
    }

    @Override
    public Datatype clone() {
        ItemType same = ItemType.derived(map());
        Datatype copy = new Datatype(core.isCommitted() ? same.commit() : same);
        copy.attributes.inherit(attributes);
        return copy;
    }

    /** Gives a copy, with the attributes. */
    public Datatype dup() throws MPIException {
        return Errhandler.call(this::clone);
    }

    private static Datatype derive(Supplier<TypeMap> map) throws MPIException {
        return Errhandler.call(() -> new Datatype(ItemType.derived(map.get())));
    }

    /** Makes a row of items. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(() -> oldType.map().vector(1, count, 0));
    }

    /** Makes equal blocks, whose starts are a stride of extents apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(() -> oldType.map().vector(count, blockLength, oldType.core.extents(stride)));
    }

    /** Makes equal blocks, whose starts are a stride of bytes apart. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(() -> oldType.map().vector(count, blockLength, stride));
    }

    /** Makes blocks at displacements in extents. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> oldType.map().indexed(blockLengths, displacements, oldType.core.extents(1)));
    }

    /** Makes blocks at displacements in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(() -> oldType.map().indexed(blockLengths, displacements, 1));
    }

    /** Makes blocks of any types at displacements in bytes. The extent is rounded up as for a C struct. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(() -> TypeMap.struct(
                blockLengths,
                displacements,
                1,
                Stream.of(types).map(Datatype::coreOf).toArray(ItemType[]::new)));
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
