package dev.yonder.data;

import dev.yonder.data.LeafCodecs.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The codecs of the JDK's common value classes. Checkpoints store their bytes, so those must not change. */
final class JdkValues {
    private JdkValues() {}

    /** Gives null for any other type. The switch is on names, so that it loads only the class that is asked for. */
    static @Nullable Codec<?> of(Class<?> type) {
        return switch (type.getName()) {
            case "java.util.UUID" ->
                codec(
                        UUID.class,
                        (out, id) -> {
                            out.writeLong(id.getMostSignificantBits());
                            out.writeLong(id.getLeastSignificantBits());
                        },
                        in -> new UUID(in.readLong(), in.readLong()));
            case "java.util.BitSet" ->
                codec(
                        BitSet.class,
                        (out, bits) -> writeBytes(out, bits.toByteArray()),
                        in -> BitSet.valueOf(readBytes(in)));
            case "java.math.BigInteger" ->
                codec(
                        BigInteger.class,
                        (out, number) -> writeBytes(out, number.toByteArray()),
                        in -> new BigInteger(readBytes(in)));
            case "java.math.BigDecimal" ->
                codec(
                        BigDecimal.class,
                        (out, number) -> {
                            writeBytes(out, number.unscaledValue().toByteArray());
                            out.writeInt(number.scale());
                        },
                        in -> new BigDecimal(new BigInteger(readBytes(in)), in.readInt()));
            case "java.time.Duration" ->
                codec(
                        Duration.class,
                        (out, time) -> writeSeconds(out, time.toSeconds(), time.toNanosPart()),
                        in -> Duration.ofSeconds(in.readLong(), in.readInt()));
            case "java.time.Instant" ->
                codec(
                        Instant.class,
                        (out, time) -> writeSeconds(out, time.getEpochSecond(), time.getNano()),
                        in -> Instant.ofEpochSecond(in.readLong(), in.readInt()));
            case "java.time.LocalDate" ->
                codec(
                        LocalDate.class,
                        (out, date) -> out.writeLong(date.toEpochDay()),
                        in -> LocalDate.ofEpochDay(in.readLong()));
            case "java.time.LocalTime" ->
                codec(
                        LocalTime.class,
                        (out, time) -> out.writeLong(time.toNanoOfDay()),
                        in -> LocalTime.ofNanoOfDay(in.readLong()));
            case "java.time.LocalDateTime" -> codec(LocalDateTime.class, JdkValues::writeLocal, JdkValues::readLocal);
            case "java.time.OffsetDateTime" ->
                codec(OffsetDateTime.class, JdkValues::writeOffset, JdkValues::readOffset);
            case "java.time.ZonedDateTime" ->
                codec(
                        ZonedDateTime.class,
                        (out, time) -> {
                            writeOffset(out, time.toOffsetDateTime());
                            out.writeString(time.getZone().getId());
                        },
                        in -> readOffset(in).atZoneSameInstant(ZoneId.of(in.readString())));
            default -> null;
        };
    }

    private static <T> Codec<T> codec(Class<T> type, BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) {
        return new Scalar<>(type.getSimpleName(), writer, reader);
    }

    private static void writeBytes(Encoder out, byte[] bytes) {
        out.writeCount(bytes.length);
        out.writeBytes(bytes, 0, bytes.length);
    }

    private static byte[] readBytes(Decoder in) {
        return in.readBytes(in.readCount(1));
    }

    private static void writeSeconds(Encoder out, long seconds, int nanos) {
        out.writeLong(seconds);
        out.writeInt(nanos);
    }

    private static void writeLocal(Encoder out, LocalDateTime time) {
        out.writeLong(time.toLocalDate().toEpochDay());
        out.writeLong(time.toLocalTime().toNanoOfDay());
    }

    private static LocalDateTime readLocal(Decoder in) {
        return LocalDate.ofEpochDay(in.readLong()).atTime(LocalTime.ofNanoOfDay(in.readLong()));
    }

    private static void writeOffset(Encoder out, OffsetDateTime time) {
        writeLocal(out, time.toLocalDateTime());
        out.writeInt(time.getOffset().getTotalSeconds());
    }

    private static OffsetDateTime readOffset(Decoder in) {
        return readLocal(in).atOffset(ZoneOffset.ofTotalSeconds(in.readInt()));
    }
}
