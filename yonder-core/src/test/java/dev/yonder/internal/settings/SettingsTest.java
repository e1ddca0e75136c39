package dev.yonder.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void sizesAndTimesHaveUnits() {
        Settings settings =
                new Settings(Map.of(Setting.PACK_BYTES, " 1M ", Setting.LONG_WAIT, "2m", Setting.SPIN, "7us"));
        assertThat(settings.number(Setting.PACK_BYTES)).isEqualTo(1 << 20);
        assertThat(settings.number(Setting.LONG_WAIT)).isEqualTo(120_000_000_000L);
        assertThat(settings.number(Setting.SPIN)).isEqualTo(7000);
    }

    @Test
    void anOptionBeatsASystemProperty() {
        System.setProperty("yonder.sim.seed", "5");
        try {
            assertThat(new Settings(Map.of()).number(Setting.SIM_SEED)).isEqualTo(5);
            assertThat(new Settings(Map.of(Setting.SIM_SEED, "-6")).number(Setting.SIM_SEED))
                    .isEqualTo(-6);
        } finally {
            System.clearProperty("yonder.sim.seed");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "EAGER_BYTES, lots, a size from 64",
        "EAGER_BYTES, 99999999999g, a size from 64",
        "LONG_WAIT, 30, a time such as",
        "FLOW_POLICY, none, 'one of credits, optimistic'",
        "RANKS, 0, a whole number from 1",
        "EAGER_BYTES, 128k, yonder.message.pack=128k must hold",
        "FLOW_PEER_BYTES, 16k, must hold twice",
        "SHM_RING_BYTES, 5000, not a power of two"
    })
    void aBadValueNamesTheSettingAndTheRule(Setting setting, String value, String rule) {
        assertThatThrownBy(() -> new Settings(Map.of(setting, value)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(setting.key(), value, rule);
    }

    @Test
    void theManualHasEverySettingWithItsDefault() throws IOException {
        String manual = Files.readString(Path.of("../docs/reference/configuration.md"));
        for (Setting setting : Setting.values()) {
            String value = setting.defaultText().isEmpty() ? "none" : "`" + setting.defaultText() + "`";
            assertThat(manual).contains("| `" + setting.key() + "` | " + value + " |");
        }
    }
}
