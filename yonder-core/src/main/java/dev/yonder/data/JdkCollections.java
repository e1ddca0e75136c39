package dev.yonder.data;

import dev.yonder.error.CodecException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the class in which a declared collection comes back. Whatever the class, the bytes and the schema are those of a list,
 * a set or a map. Each method gives null for a type that it does not know, and then asks for no element's codec.
 */
final class JdkCollections {
    private JdkCollections() {}

    static @Nullable Codec<?> ofCollection(Class<?> type, Class<?> element, Supplier<Codec<Object>> elements) {
        if (type == List.class || type == ArrayList.class) {
            return Codec.listOf(elements.get());
        } else if (type.isAssignableFrom(ArrayList.class)) {
            return Codec.listOf(elements.get()).<Collection<Object>>map(list -> list, ArrayList::new);
        } else if (type.isAssignableFrom(LinkedHashSet.class)) {
            return Codec.setOf(elements.get());
        } else if (type.isAssignableFrom(TreeSet.class) && Comparable.class.isAssignableFrom(element)) {
            return Codec.setOf(elements.get())
                    .<SortedSet<Object>>map(TreeSet::new, set -> naturallyOrdered(set, set.comparator()));
        } else if (type == EnumSet.class && element.isEnum()) {
            return Codec.setOf(elements.get()).<Set<Object>>map(set -> enumSet(element, set), set -> set);
        } else if (type.isAssignableFrom(ArrayDeque.class) && type != Queue.class) {
            // A Queue may be ordered by priority, which an ArrayDeque would lose.
            return Codec.listOf(elements.get()).<Collection<Object>>map(ArrayDeque::new, List::copyOf);
        }
        return null;
    }

    static @Nullable Codec<?> ofMap(Class<?> type, Class<?> key, Supplier<Codec<Map<Object, Object>>> entries) {
        if (type.isAssignableFrom(LinkedHashMap.class)) {
            return entries.get();
        } else if (type.isAssignableFrom(TreeMap.class) && Comparable.class.isAssignableFrom(key)) {
            return entries.get()
                    .<SortedMap<Object, Object>>map(TreeMap::new, map -> naturallyOrdered(map, map.comparator()));
        } else if (type == EnumMap.class && key.isEnum()) {
            return entries.get().<Map<Object, Object>>map(map -> enumMap(key, map), map -> map);
        }
        return null;
    }

    private static <C> C naturallyOrdered(C collection, @Nullable Comparator<?> order) {
        if (order != null) {
            throw new CodecException("a sorted set or map has a comparator, which cannot travel; declare it as a Set or"
                    + " Map, which keeps its present order, or give its codec to Codec.of(type, codecs)");
        }
        return collection;
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The class is an enum, and the members are its constants.
    private static Set<Object> enumSet(Class constants, Set<Object> members) {
        Set<Object> set = EnumSet.noneOf(constants);
        set.addAll(members);
        return set;
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The class is an enum, and the keys are its constants.
    private static Map<Object, Object> enumMap(Class constants, Map<Object, Object> entries) {
        Map<Object, Object> map = new EnumMap(constants);
        map.putAll(entries);
        return map;
    }
}
