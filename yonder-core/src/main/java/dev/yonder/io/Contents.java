package dev.yonder.io;

import dev.yonder.Team;
import dev.yonder.array.GlobalArray;
import dev.yonder.array.GlobalNdArray;
import dev.yonder.collection.DistributedMap;
import dev.yonder.data.Codec;
import dev.yonder.data.DataType;
import dev.yonder.grid.Block;
import dev.yonder.io.Manifest.Item;
import dev.yonder.io.Save.Source;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The named items that go into a {@link Checkpoint}. Every member adds the same items in the same order, and its arrays and maps
 * are those of the checkpoint's team. Adding one is local, copies nothing, and returns this object. Not thread-safe.
 */
public final class Contents {
    private final Team team;
    private final Map<String, Source> sources = new LinkedHashMap<>();

    Contents(Team team) {
        this.team = team;
    }

    /** Adds a value that all members have. Rank 0's is stored. */
    public <T> Contents value(String name, T value, Codec<T> codec) {
        List<T> stored = List.of(value);
        return add(
                name,
                valueType(codec),
                null,
                () -> {},
                out -> out.writeAll(team.rank() == 0 ? stored : List.of(), codec::write));
    }

    /** Adds values of which each member has its own. */
    public <T> Contents values(String name, Collection<T> mine, Codec<T> codec) {
        Objects.requireNonNull(mine, "mine");
        return add(name, valuesType(codec), null, () -> {}, out -> out.writeAll(mine, codec::write));
    }

    /** Adds a global array, which the save fences. */
    public Contents array(String name, GlobalArray array) {
        return add(name, OwnedBox.of(team, array), array::fence);
    }

    /** Adds a global array of several dimensions, which the save fences. */
    public Contents array(String name, GlobalNdArray<?> array) {
        return add(name, OwnedBox.of(team, array), array::fence);
    }

    /** Adds the owned sites of a field, which may have several components a site. */
    public Contents field(String name, Block block, double[] field) {
        return field(name, block, DataType.DOUBLE, MemorySegment.ofArray(field));
    }

    /** Like {@link #field(String, Block, double[])}, for elements of any type. */
    public Contents field(String name, Block block, DataType type, MemorySegment field) {
        return add(name, OwnedBox.of(block, type, field), () -> {});
    }

    /** Adds a distributed map, which the save fences. */
    public <K, V> Contents map(String name, DistributedMap<K, V> map) {
        return add(
                name,
                mapType(map),
                null,
                map::fence,
                out -> out.writeAll(map.local().entrySet(), (entry, to) -> {
                    map.keyCodec().write(entry.getKey(), to);
                    map.valueCodec().write(entry.getValue(), to);
                }));
    }

    /**
     * Saves the items to a folder, in place of its last checkpoint and all at once. Collective; waits until they are on the
     * disk. No thread may change them meanwhile.
     *
     * @throws dev.yonder.error.CheckpointException on every member, if any cannot write; the folder keeps its last checkpoint
     */
    public void save(Path folder) {
        new Save(team, folder, List.copyOf(sources.values())).run();
    }

    static String valueType(Codec<?> codec) {
        return "value of " + codec.schema();
    }

    static String valuesType(Codec<?> codec) {
        return "values of " + codec.schema();
    }

    static String mapType(DistributedMap<?, ?> map) {
        return "map of " + map.keyCodec().schema() + " to " + map.valueCodec().schema();
    }

    private Contents add(String name, OwnedBox region, Runnable fence) {
        return add(name, region.type, region, fence, region::write);
    }

    private Contents add(String name, String type, @Nullable OwnedBox region, Runnable fence, Save.Writer writer) {
        Item item = new Item(Objects.requireNonNull(name, "name"), type);
        if (sources.putIfAbsent(name, new Source(item, region, fence, writer)) != null) {
            throw new IllegalArgumentException("the checkpoint has an item '" + name + "' already");
        }
        return this;
    }
}
