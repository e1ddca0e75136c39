package dev.yonder.data;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The codecs that are made of others. Every element starts with a byte that says whether it is there. */
final class ContainerCodecs {
    /** Nested containers can each claim all the remaining bytes, so room beyond this is made as elements are read. */
    private static final int FIRST_CAPACITY = 256;

    private ContainerCodecs() {}

    record OrNull<T>(Codec<T> codec) {
        void write(@Nullable T value, Encoder out) {
            out.writeBoolean(value != null);
            if (value != null) {
                codec.write(value, out);
            }
        }

        @Nullable
        T read(Decoder in) {
            return in.readBoolean() ? codec.read(in) : null;
        }
    }

    record OfList<T>(OrNull<T> element, String schema) implements Codec<List<T>> {
        @Override
        public void write(List<T> values, Encoder out) {
            out.writeCount(values.size());
            for (T value : values) {
                element.write(value, out);
            }
        }

        @Override
        public List<T> read(Decoder in) {
            int count = in.readCount(1);
            List<T> values = new ArrayList<>(Math.min(count, FIRST_CAPACITY));
            for (int i = 0; i < count; i++) {
                values.add(element.read(in));
            }
            return values;
        }
    }

    record OfArray(Class<?> component, Codec<List<Object>> list, String schema) implements Codec<Object[]> {
        @Override
        public void write(Object[] values, Encoder out) {
            list.write(Arrays.asList(values), out);
        }

        @Override
        public Object[] read(Decoder in) {
            List<Object> values = list.read(in);
            return values.toArray((Object[]) Array.newInstance(component, values.size()));
        }
    }

    record OfSet<T>(OrNull<T> element, String schema) implements Codec<Set<T>> {
        @Override
        public void write(Set<T> values, Encoder out) {
            out.writeUnordered(values, element::write);
        }

        @Override
        public Set<T> read(Decoder in) {
            int count = in.readCount(1);
            Set<T> values = LinkedHashSet.newLinkedHashSet(Math.min(count, FIRST_CAPACITY));
            for (int i = 0; i < count; i++) {
                if (!values.add(element.read(in))) {
                    throw in.damaged("a set has an element twice");
                }
            }
            return values;
        }
    }

    record OfMap<K, V>(OrNull<K> keys, OrNull<V> values, String schema) implements Codec<Map<K, V>> {
        @Override
        public void write(Map<K, V> map, Encoder out) {
            out.writeUnordered(map.entrySet(), (entry, to) -> {
                keys.write(entry.getKey(), to);
                values.write(entry.getValue(), to);
            });
        }

        @Override
        public Map<K, V> read(Decoder in) {
            int count = in.readCount(2);
            Map<K, V> map = LinkedHashMap.newLinkedHashMap(Math.min(count, FIRST_CAPACITY));
            for (int i = 0; i < count; i++) {
                map.put(keys.read(in), values.read(in));
            }
            if (map.size() != count) {
                throw in.damaged("a map has a key twice");
            }
            return map;
        }
    }

    record OfOptional<T>(OrNull<T> element, String schema) implements Codec<Optional<T>> {
        @Override
        public void write(Optional<T> value, Encoder out) {
            element.write(value.orElse(null), out);
        }

        @Override
        public Optional<T> read(Decoder in) {
            return Optional.ofNullable(element.read(in));
        }
    }

    /** A sealed type: the number of the case, and then its value. */
    record OfCases(List<Class<?>> types, List<Codec<Object>> codecs, String schema) implements Codec<Object> {
        @Override
        public void write(Object value, Encoder out) {
            int choice = 0;
            while (!types.get(choice).isInstance(value)) {
                choice++;
            }
            out.writeCount(choice);
            codecs.get(choice).write(value, out);
        }

        @Override
        public Object read(Decoder in) {
            return codecs.get(in.readChoice(codecs.size())).read(in);
        }
    }

    record Mapped<T, U>(
            Codec<T> codec, Function<? super T, ? extends U> decoded, Function<? super U, ? extends T> encoded)
            implements Codec<U> {
        @Override
        public void write(U value, Encoder out) {
            codec.write(encoded.apply(value), out);
        }

        @Override
        public U read(Decoder in) {
            return decoded.apply(codec.read(in));
        }

        @Override
        public String schema() {
            return codec.schema();
        }
    }
}
