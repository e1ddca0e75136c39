package dev.yonder.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompilerHintsTest {
    /** The JVM says nothing of a hint that matches no method. */
    @Test
    void everyHintNamesAMethod() throws ClassNotFoundException {
        for (String hint : Stream.concat(CompilerHints.OUT_OF_LINE.stream(), CompilerHints.FIRST_TIER_ONLY.stream())
                .toList()) {
            String[] parts = hint.split("::", -1);
            Class<?> type = Class.forName(
                    CompilerHints.PACKAGE + parts[0].replace("*", ""),
                    false,
                    getClass().getClassLoader());
            assertThat(type.getDeclaredMethods())
                    .as(hint)
                    .anyMatch(method -> method.getName().matches(parts[1].replace("*", ".*")));
        }
    }
}
