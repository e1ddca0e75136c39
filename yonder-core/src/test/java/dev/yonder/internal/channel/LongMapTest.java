package dev.yonder.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LongMapTest {
    @Property(seed = "1", tries = 50)
    void actsLikeASortedMap(@ForAll long seed) {
        Random plan = new Random(seed);
        LongMap<Long> registry = new LongMap<>();
        Map<Long, Long> model = new TreeMap<>();
        int keys = 1 + plan.nextInt(200);
        for (long step = 0; step < 3000; step++) {
            long key = (plan.nextInt(keys) - 5L) << (plan.nextInt(2) * Integer.SIZE);
            if (plan.nextBoolean()) {
                registry.put(key, step);
                model.put(key, step);
            } else {
                assertThat(registry.remove(key)).isEqualTo(model.remove(key));
            }
            assertThat(registry.size()).isEqualTo(model.size());
        }
        assertThat(registry.values()).containsExactlyElementsOf(model.values());
    }
}
