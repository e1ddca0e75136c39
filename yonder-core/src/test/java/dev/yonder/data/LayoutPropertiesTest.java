package dev.yonder.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LayoutPropertiesTest {
    private static ModelLayout model(Random random) {
        return ModelLayout.random(random, random.nextInt(1, 5));
    }

    private static byte[] noise(Random random, long bytes) {
        byte[] noise = new byte[(int) bytes];
        random.nextBytes(noise);
        return noise;
    }

    private static long span(Layout layout) {
        return layout.highestByte() - layout.lowestByte() + 1;
    }

    @Property(seed = "1", tries = 4000)
    void selectsTheBytesOfItsModel(@ForAll Random random) {
        ModelLayout model = model(random);
        Layout layout = model.layout();
        List<Long> offsets = model.offsets();
        assertThat(ModelLayout.offsetsOf(layout)).isEqualTo(offsets);
        assertThat(layout.lowestByte())
                .isEqualTo(offsets.stream().mapToLong(Long::longValue).min().orElse(0));
        assertThat(layout.highestByte())
                .isEqualTo(offsets.stream().mapToLong(Long::longValue).max().orElse(-1));
        assertThat(layout.lowerBound()).isEqualTo(model.lower());
        assertThat(layout.extent()).isEqualTo(model.upper() - model.lower());
        assertThat(layout.overlapsItself()).isEqualTo(new HashSet<>(offsets).size() < offsets.size());
    }

    @Property(seed = "2", tries = 4000)
    void twoShapesMeetWhereTheirModelsDo(@ForAll Random random) {
        ModelLayout first = model(random);
        ModelLayout second = random.nextBoolean() ? first : model(random);
        if (first.offsets().isEmpty() || second.offsets().isEmpty()) {
            return;
        }
        long shift = random.nextLong(-span(second.layout()), span(first.layout()) + 1);
        long moved = first.layout().lowestByte() - second.layout().lowestByte() + shift;
        HashSet<Long> taken = new HashSet<>(first.offsets());
        assertThat(Overlap.meet(first.layout().shape(), second.layout().shape(), shift))
                .isEqualTo(second.offsets().stream().anyMatch(offset -> taken.contains(offset + moved)));
    }

    @Property(seed = "3", tries = 2000)
    void packsAndUnpacksAnyRange(@ForAll Random random) {
        checkPackAndUnpack(random, model(random));
    }

    /** More records than one group holds, whose runs have every length from a byte to beyond the short ones. */
    @Property(seed = "7", tries = 300)
    void packsAndUnpacksLongListsAndManyRecords(@ForAll Random random) {
        ModelLayout list = ModelLayout.runs(random, random.nextBoolean() ? random.nextInt(1, 5) : 200);
        long extent = list.upper() - list.lower();
        int count = list.offsets().size() > 300 ? 2 : random.nextInt(1, 200);
        long stride = random.nextLong(-2 * extent, 2 * extent);
        checkPackAndUnpack(random, list);
        checkPackAndUnpack(random, list.repeated(list.layout().repeat(count, stride), count, stride));
    }

    private static void checkPackAndUnpack(Random random, ModelLayout model) {
        Layout layout = model.layout();
        long origin = 2 - layout.lowestByte();
        int from = random.nextInt((int) layout.bytes() + 1);
        int bytes = random.nextInt((int) layout.bytes() - from + 1);
        byte[] memory = noise(random, span(layout) + 4);
        byte[] packed = noise(random, bytes + 2L);
        byte[] fresh = noise(random, bytes + 2L);
        byte[] expectedPacked = packed.clone();
        byte[] expectedMemory = memory.clone();
        for (int i = 0; i < bytes; i++) {
            int offset = (int) (origin + model.offsets().get(from + i));
            expectedPacked[1 + i] = memory[offset];
            expectedMemory[offset] = fresh[1 + i];
        }
        layout.pack(MemorySegment.ofArray(memory), origin, from, MemorySegment.ofArray(packed), 1, bytes);
        layout.unpack(MemorySegment.ofArray(memory), origin, from, MemorySegment.ofArray(fresh), 1, bytes);
        assertThat(packed).isEqualTo(expectedPacked);
        assertThat(memory).isEqualTo(expectedMemory);
    }

    @Property(seed = "4", tries = 1000)
    void copiesBetweenDifferentLayouts(@ForAll Random random) {
        DataType type = ModelLayout.anyInteger(random);
        Layout read = sixtyElements(random, type);
        Layout written = sixtyElements(random, type);
        byte[] source = noise(random, span(read));
        byte[] destination = noise(random, span(written));
        byte[] expected = destination.clone();
        List<Long> from = ModelLayout.offsetsOf(read.shifted(-read.lowestByte()));
        List<Long> to = ModelLayout.offsetsOf(written.shifted(-written.lowestByte()));
        for (int i = 0; i < from.size(); i++) {
            expected[to.get(i).intValue()] = source[from.get(i).intValue()];
        }
        Layout.copy(
                MemorySegment.ofArray(source),
                -read.lowestByte(),
                read,
                MemorySegment.ofArray(destination),
                -written.lowestByte(),
                written);
        assertThat(destination).isEqualTo(expected);
    }

    private static Layout sixtyElements(Random random, DataType type) {
        List<Integer> factors = Arrays.asList(2, 2, 3, 5);
        Collections.shuffle(factors, random);
        Layout layout = Layout.of(type);
        for (int count : factors) {
            layout = switch (random.nextInt(5)) {
                case 0 -> layout.repeat(count, -layout.extent() - random.nextInt(9));
                case 1 -> layout.repeat(count, layout.extent() + random.nextInt(9));
                case 2 -> Layout.indexed(layout, new long[] {3, 0}, new long[] {count - 1, 1});
                default -> layout.repeat(count);
            };
        }
        return layout;
    }

    @Property(seed = "5", tries = 2000)
    void survivesItsDescription(@ForAll Random random) {
        ModelLayout model = model(random);
        Layout decoded = Layout.decode(MemorySegment.ofArray(model.layout().encode()));
        assertThat(decoded)
                .isEqualTo(model.layout())
                .hasSameHashCodeAs(model.layout())
                .isNotEqualTo(decoded.shifted(1));
        assertThat(ModelLayout.offsetsOf(decoded)).isEqualTo(model.offsets());
    }

    @Property(seed = "6", tries = 4000)
    void aDamagedDescriptionIsRefusedOrConsistent(@ForAll Random random) {
        byte[] description = model(random).layout().encode();
        description[random.nextInt(description.length)] = (byte) random.nextInt();
        Layout decoded;
        try {
            decoded = Layout.decode(MemorySegment.ofArray(description));
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("layout");
            return;
        }
        long bytes = Math.min(decoded.bytes(), 1000);
        decoded.forEachRun(
                decoded.bytes() - bytes,
                bytes,
                (offset, _, length) ->
                        assertThat(offset).isBetween(decoded.lowestByte(), decoded.highestByte() - length + 1));
    }
}
