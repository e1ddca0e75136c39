package dev.yonder.internal.bootstrap.pmix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.Writer;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PmixFormatTest {
    private static final String COMPILER =
            "gcc -O -c -o /dev/null -x c -I/usr/lib/\"$(gcc -print-multiarch)\"/pmix2/include -";

    /** The C compiler is given each fact as an assertion. */
    @Test
    @Tag("cluster")
    void everyLayoutAndConstantIsThatOfTheInstalledHeader() throws Exception {
        List<String> facts = new ArrayList<>();
        for (Field field : PmixFormat.class.getDeclaredFields()) {
            String name = field.getName();
            switch (field.get(null)) {
                case StructLayout struct -> addFacts(struct, facts);
                case String text -> facts.add("__builtin_strcmp(" + name + ", \"" + text + "\") == 0");
                case Number number when name.startsWith("PMIX_") -> facts.add("(int) " + name + " == " + number);
                default -> assertThat(name).as("an offset, taken from a layout").doesNotStartWith("PMIX_");
            }
        }
        assertThat(facts).hasSizeGreaterThan(20);
        Process compiler = new ProcessBuilder("sh", "-c", COMPILER)
                .redirectErrorStream(true)
                .start();
        try (Writer source = compiler.outputWriter(UTF_8)) {
            source.write("#include <stddef.h>\n#include <pmix.h>\n");
            for (String fact : facts) {
                source.write("_Static_assert(" + fact + ", \"\");\n");
            }
        }
        String diagnostics = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertThat(compiler.waitFor()).as("%s", diagnostics).isZero();
    }

    @Test
    void aMissingLibraryNamesTheSetting() {
        Settings settings = new Settings(Map.of(Setting.PMIX_LIBRARY, "/absent/libpmix.so.2"));
        assertThatThrownBy(() -> new PmixLibrary(settings)).hasMessageContainingAll("/absent/", "YONDER_PMIX_LIBRARY");
    }

    private static void addFacts(StructLayout struct, List<String> facts) {
        String type = struct.name().orElseThrow();
        facts.add("sizeof(" + type + ") == " + struct.byteSize());
        for (MemoryLayout member : struct.memberLayouts()) {
            member.name().ifPresent(name -> {
                long offset = struct.byteOffset(MemoryLayout.PathElement.groupElement(name));
                facts.add("offsetof(" + type + ", " + name + ") == " + offset);
                facts.add("sizeof(((" + type + " *) 0)->" + name + ") == " + member.byteSize());
            });
        }
    }
}
