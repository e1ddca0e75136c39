package dev.yonder.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Has gcc compare every symbol, signature, constant and structure of the binding with the stand-in's. Where the toolkit is
 * installed, the stand-in is also compiled against its header, so both are compared with that.
 */
@Tag("cluster")
class BindingTest {
    static Stream<String> headers() {
        Path toolkit = Path.of(Objects.requireNonNullElse(System.getenv("CUDA_HOME"), "/usr/local/cuda"), "include");
        return Files.exists(toolkit.resolve("cuda.h")) ? Stream.of("", toolkit.toString()) : Stream.of("");
    }

    @ParameterizedTest
    @MethodSource("headers")
    void bindingAgreesWithTheHeader(String toolkit, @TempDir Path folder) throws IOException, IllegalAccessException {
        StringBuilder c = new StringBuilder("#include \"standin.c\"\n#define TEXT(x) #x\n#define SYMBOL(x) TEXT(x)\n");
        for (Function function : Function.values()) {
            String name = function.documentedName();
            check(c, "!__builtin_strcmp(SYMBOL(%s), \"%s\")", name, function.symbol);
            check(
                    c,
                    "__builtin_types_compatible_p(__typeof__(%s), CUresult(%s))",
                    name,
                    String.join(", ", function.parameters));
            function.parameters.forEach(type ->
                    check(c, "sizeof(%s) == %d", type, Function.layoutOf(type).byteSize()));
        }
        for (Field constant : Constants.class.getDeclaredFields()) {
            check(c, "%s == %d", constant.getName(), constant.getInt(null));
        }
        for (StructLayout struct : List.of(Structs.IPC_HANDLE, Structs.COPY_2D)) {
            String type = struct.name().orElseThrow();
            check(c, "sizeof(%s) == %d", type, struct.byteSize());
            for (MemoryLayout member : struct.memberLayouts()) {
                member.name().ifPresent(field -> {
                    long offset = struct.byteOffset(MemoryLayout.PathElement.groupElement(field));
                    check(c, "__builtin_offsetof(%s, %s) == %d", type, field, offset);
                    check(c, "sizeof(((%s *) 0)->%s) == %d", type, field, member.byteSize());
                });
            }
        }
        Path source = Files.writeString(folder.resolve("binding.c"), c);

        String complaints = Tools.gcc(
                "-fsyntax-only",
                "-I" + StandIn.SOURCES,
                toolkit.isEmpty() ? "-UWITH_TOOLKIT" : "-DWITH_TOOLKIT",
                "-isystem" + (toolkit.isEmpty() ? folder : toolkit),
                source.toString());

        assertThat(complaints).isEmpty();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void check(StringBuilder c, String condition, Object... values) {
        c.append("_Static_assert(").append(condition.formatted(values)).append(", \"the binding differs\");\n");
    }
}
