package dev.yonder.data;

import static java.lang.invoke.MethodType.methodType;

import dev.yonder.data.ContainerCodecs.OrNull;
import dev.yonder.error.CodecException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A record's components in order. Each direction is one method handle, which the JVM compiles as it would hand-written code:
 * with no reflection, and no box for a primitive.
 */
record RecordCodec(MethodHandle writer, MethodHandle reader, String schema) implements Codec<Object> {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    static RecordCodec of(Class<?> type, List<Codec<Object>> codecs, String schema)
            throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        MethodHandle[] writers = new MethodHandle[components.length];
        MethodHandle[] readers = new MethodHandle[components.length];
        for (int i = 0; i < components.length; i++) {
            Class<?> component = components[i].getType();
            Method accessor = components[i].getAccessor();
            accessor.setAccessible(true);
            writers[i] = MethodHandles.filterArguments(writer(component, codecs.get(i)), 1, LOOKUP.unreflect(accessor))
                    .asType(methodType(void.class, Encoder.class, Object.class));
            readers[i] = reader(component, codecs.get(i));
        }
        Constructor<?> canonical = type.getDeclaredConstructor(
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        // Filters run from left to right, and all get the one decoder.
        MethodHandle reader = MethodHandles.permuteArguments(
                MethodHandles.filterArguments(LOOKUP.unreflectConstructor(canonical), 0, readers),
                methodType(type, Decoder.class),
                new int[components.length]);
        return new RecordCodec(
                inOrder(writers, 0, writers.length), reader.asType(methodType(Object.class, Decoder.class)), schema);
    }

    /** A balanced tree, so that a wide record needs neither a deep stack nor deep inlining. */
    private static MethodHandle inOrder(MethodHandle[] writers, int from, int to) {
        if (to - from <= 1) {
            return to > from ? writers[from] : MethodHandles.empty(methodType(void.class, Encoder.class, Object.class));
        }
        int middle = (from + to) / 2;
        return MethodHandles.foldArguments(inOrder(writers, middle, to), inOrder(writers, from, middle));
    }

    private static MethodHandle writer(Class<?> type, Codec<Object> codec) throws ReflectiveOperationException {
        if (type.isPrimitive()) {
            return LOOKUP.findVirtual(Encoder.class, "write" + capitalised(type), methodType(void.class, type));
        }
        MethodHandle write = LOOKUP.findVirtual(
                        OrNull.class, "write", methodType(void.class, Object.class, Encoder.class))
                .bindTo(new OrNull<>(codec))
                .asType(methodType(void.class, type, Encoder.class));
        return MethodHandles.permuteArguments(write, methodType(void.class, Encoder.class, type), 1, 0);
    }

    private static MethodHandle reader(Class<?> type, Codec<Object> codec) throws ReflectiveOperationException {
        if (type.isPrimitive()) {
            return LOOKUP.findVirtual(Decoder.class, "read" + capitalised(type), methodType(type));
        }
        return LOOKUP.findVirtual(OrNull.class, "read", methodType(Object.class, Decoder.class))
                .bindTo(new OrNull<>(codec))
                .asType(methodType(type, Decoder.class));
    }

    private static String capitalised(Class<?> primitive) {
        String name = primitive.getName();
        return name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    }

    @Override
    public void write(Object value, Encoder out) {
        try {
            writer.invokeExact(out, value);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new CodecException("writing " + schema + " threw " + e, e, null);
        }
    }

    @Override
    public Object read(Decoder in) {
        try {
            return (Object) reader.invokeExact(in);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new CodecException("building " + schema + " threw " + e, e, null);
        }
    }
}
