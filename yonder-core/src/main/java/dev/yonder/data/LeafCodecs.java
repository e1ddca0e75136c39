package dev.yonder.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The codecs of types that hold no other objects. They are records, because the compiler trusts a record's fields. */
final class LeafCodecs {
    private LeafCodecs() {}

    /** Gives null for a type that is no leaf. */
    static @Nullable Codec<?> of(Class<?> type) {
        if (type.isEnum()) {
            List<Enum<?>> constants = List.of((Enum<?>[]) type.getEnumConstants());
            String names = constants.stream().map(Enum::name).collect(Collectors.joining(", ", "{", "}"));
            return new OfEnum(constants, type.getSimpleName() + names);
        }
        return switch (type.getName()) {
            case "boolean", "java.lang.Boolean" -> new Scalar<>("Boolean", Encoder::writeBoolean, Decoder::readBoolean);
            case "byte", "java.lang.Byte" -> new Scalar<>("Byte", Encoder::writeByte, Decoder::readByte);
            case "short", "java.lang.Short" -> new Scalar<>("Short", Encoder::writeShort, Decoder::readShort);
            case "char", "java.lang.Character" -> new Scalar<>("Character", Encoder::writeChar, Decoder::readChar);
            case "int", "java.lang.Integer" -> new Scalar<>("Integer", Encoder::writeInt, Decoder::readInt);
            case "long", "java.lang.Long" -> new Scalar<>("Long", Encoder::writeLong, Decoder::readLong);
            case "float", "java.lang.Float" -> new Scalar<>("Float", Encoder::writeFloat, Decoder::readFloat);
            case "double", "java.lang.Double" -> new Scalar<>("Double", Encoder::writeDouble, Decoder::readDouble);
            case "java.lang.String" -> new Scalar<>("String", Encoder::writeString, Decoder::readString);
            case "[Z" -> new Scalar<>("boolean[]", LeafCodecs::writeBooleans, LeafCodecs::readBooleans);
            case "[B" -> array(JAVA_BYTE);
            case "[S" -> array(JAVA_SHORT_UNALIGNED);
            case "[C" -> array(JAVA_CHAR_UNALIGNED);
            case "[I" -> array(JAVA_INT_UNALIGNED);
            case "[J" -> array(JAVA_LONG_UNALIGNED);
            case "[F" -> array(JAVA_FLOAT_UNALIGNED);
            case "[D" -> array(JAVA_DOUBLE_UNALIGNED);
            default -> null;
        };
    }

    private static Codec<?> array(ValueLayout element) {
        return new OfNumbers(element.withOrder(ByteOrder.LITTLE_ENDIAN), element.carrier() + "[]");
    }

    private static void writeBooleans(Encoder out, boolean[] values) {
        out.writeCount(values.length);
        for (boolean value : values) {
            out.writeBoolean(value);
        }
    }

    private static boolean[] readBooleans(Decoder in) {
        boolean[] values = new boolean[in.readCount(1)];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readBoolean();
        }
        return values;
    }

    record Scalar<T>(String schema, BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) implements Codec<T> {
        @Override
        public void write(T value, Encoder out) {
            writer.accept(out, value);
        }

        @Override
        public T read(Decoder in) {
            return reader.apply(in);
        }
    }

    private record OfNumbers(ValueLayout element, String schema) implements Codec<Object> {
        @Override
        public void write(Object value, Encoder out) {
            out.writeArray(value, Array.getLength(value), element);
        }

        @Override
        public Object read(Decoder in) {
            return in.readArray(element);
        }
    }

    private record OfEnum(List<Enum<?>> constants, String schema) implements Codec<Enum<?>> {
        @Override
        @SuppressWarnings("EnumOrdinal") // The schema lists the constants in order.
        public void write(Enum<?> value, Encoder out) {
            out.writeCount(value.ordinal());
        }

        @Override
        public Enum<?> read(Decoder in) {
            return constants.get(in.readChoice(constants.size()));
        }
    }
}
