package dev.yonder.data;

import dev.yonder.error.CodecException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns the values of one type into bytes and back. It builds only the types that it was made for: no class name travels. All
 * methods are local and never wait. A codec is thread-safe; make it once, and keep it.
 *
 * {@snippet :
 * record Particle(long id, double[] position, List<String> tags) {}
 * Codec<Particle> codec = Codec.of(Particle.class);
 * List<Particle> all = job.allGather(new Particle(job.rank(), new double[3], List.of("new")), codec);
 * }
 *
 * <p>For another class, {@link #map} a codec, or implement {@link #write} and {@link #read}.
 *
 * @param <T> the type of the values, which are not null; their components and elements may be
 */
public interface Codec<T> {
    /** Appends a value. Equal values should give equal bytes, or they cannot be keys of a distributed map. */
    void write(T value, Encoder out);

    /** Reads exactly what {@link #write} wrote. Take every length with {@link Decoder#readCount}. */
    T read(Decoder in);

    /**
     * {@return the structure of the values} Codecs can read each other's bytes if their schemas are equal. The default is the
     * name of the codec's class; give a codec whose bytes are stored a schema of its own, and change it with the format.
     */
    default String schema() {
        return getClass().getName();
    }

    /** {@return a value as a message carries it: a fingerprint of the schema, and what {@link #write} writes} */
    default byte[] encode(T value) {
        return new Encoder().writeChecked(value, this).toByteArray();
    }

    /**
     * Reads what {@link #encode} gave.
     *
     * @throws CodecException if the bytes are damaged, or were written with another schema
     */
    default T decode(byte[] bytes) {
        return new Decoder(bytes).readChecked(this);
    }

    /**
     * Gives a codec for a class whose objects can stand as this codec's values.
     *
     * @param decoded makes an object from a value that was read
     * @param encoded gives the value to write for an object
     */
    default <U> Codec<U> map(Function<? super T, ? extends U> decoded, Function<? super U, ? extends T> encoded) {
        return new ContainerCodecs.Mapped<>(this, Objects.requireNonNull(decoded), Objects.requireNonNull(encoded));
    }

    /**
     * Gives the codec of a type that is made of these:
     *
     * <ul>
     *   <li>primitives and their boxes, {@code String}, enums and arrays;
     *   <li>records, and sealed interfaces of records and enums;
     *   <li>{@code UUID}, {@code BitSet}, {@code BigInteger}, {@code BigDecimal}, {@code Duration}, {@code Instant}, {@code
     *       LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code OffsetDateTime} and {@code ZonedDateTime};
     *   <li>{@code Optional}, {@code Deque}, {@code ArrayDeque}, {@code EnumSet} and {@code EnumMap};
     *   <li>{@code ArrayList}, {@code LinkedHashSet} and {@code LinkedHashMap}, and the collection types that they extend, such
     *       as {@code List}, {@code Set} and {@code Map};
     *   <li>{@code TreeSet}, {@code TreeMap} and their sorted interfaces, in the natural order of {@code Comparable} keys.
     * </ul>
     *
     * <p>A generic type needs its arguments, so it must be a record's component.
     *
     * @throws IllegalArgumentException with the path of a component that has another type
     */
    static <T> Codec<T> of(Class<T> type) {
        return of(type, Map.of());
    }

    /** Like {@link #of(Class)}, with a codec for each of some classes, which is used wherever that class is declared. */
    @SuppressWarnings("unchecked") // The derivation follows the class.
    static <T> Codec<T> of(Class<T> type, Map<Class<?>, Codec<?>> given) {
        return (Codec<T>) (given.isEmpty() ? CodecCache.of(type) : CodecDerivation.derive(type, given));
    }

    /** {@return a codec of lists} It reads them as modifiable lists. */
    static <T> Codec<List<T>> listOf(Codec<T> element) {
        return new ContainerCodecs.OfList<>(new ContainerCodecs.OrNull<>(element), "List<" + element.schema() + ">");
    }

    /** {@return a codec of sets} It reads them as modifiable sets in the writer's order. */
    static <T> Codec<Set<T>> setOf(Codec<T> element) {
        return new ContainerCodecs.OfSet<>(new ContainerCodecs.OrNull<>(element), "Set<" + element.schema() + ">");
    }

    /** {@return a codec of maps} It reads them as modifiable maps in the writer's order. */
    static <K, V> Codec<Map<K, V>> mapOf(Codec<K> keys, Codec<V> values) {
        return new ContainerCodecs.OfMap<>(
                new ContainerCodecs.OrNull<>(keys),
                new ContainerCodecs.OrNull<>(values),
                "Map<" + keys.schema() + ", " + values.schema() + ">");
    }

    /** {@return a codec of optional values} */
    static <T> Codec<Optional<T>> optionalOf(Codec<T> element) {
        return new ContainerCodecs.OfOptional<>(
                new ContainerCodecs.OrNull<>(element), "Optional<" + element.schema() + ">");
    }
}
