package dev.yonder.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Java samples, compiled together. They run with their ranks as threads of this JVM, which takes milliseconds. */
final class JavaSamples implements AutoCloseable {
    /** The constructor sets the job first, so that given fields can use it. */
    @SuppressWarnings("InlineFormatString") // Too long to stand in a method.
    private static final String AROUND_STATEMENTS = """
            import static java.lang.foreign.ValueLayout.*;
            import module java.base;
            import dev.yonder.*;
            import dev.yonder.array.*;
            import dev.yonder.collection.*;
            import dev.yonder.data.*;
            import dev.yonder.error.*;
            import dev.yonder.grid.*;
            import dev.yonder.io.*;
            void main() { Job.run(job -> new OneRank(job).statements()); }
            static final class OneRank {
                Job job;
                OneRank(Job job) { this.job = job; super(); }
                %s
                void statements() throws Exception {
            %s
                }
            }
            """;

    private final URLClassLoader classes;

    JavaSamples(List<Sample> samples, Path folder) throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-cp", Command.CORE_CLASSES, "-d", folder.toString()));
        for (Sample sample : samples) {
            Path file = folder.resolve(className(sample) + ".java");
            arguments.add(Files.writeString(file, source(sample)).toString());
        }
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString(UTF_8)).isZero();
        classes = new URLClassLoader(new URL[] {folder.toUri().toURL()}, JavaSamples.class.getClassLoader());
    }

    /** Gives the lines that all ranks print. */
    List<String> run(Sample sample) throws ReflectiveOperationException {
        Constructor<?> constructor = classes.loadClass(className(sample)).getDeclaredConstructor();
        Method main = Stream.of(constructor.getDeclaringClass().getDeclaredMethods())
                .filter(method -> method.getName().equals("main"))
                .findFirst()
                .orElseThrow();
        constructor.setAccessible(true);
        main.setAccessible(true);
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = System.out;
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            main.invoke(
                    constructor.newInstance(),
                    main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
        } finally {
            System.setOut(out);
        }
        return printed.toString(UTF_8).lines().toList();
    }

    private static String source(Sample sample) {
        String program = sample.code().contains("void main(")
                ? sample.code()
                : AROUND_STATEMENTS.formatted(String.join("\n", sample.values("given")), sample.code());
        return program.replace(
                "Job.run(", "Job.runInProcess(" + sample.value("ranks").orElse("2") + ", ");
    }

    private static String className(Sample sample) {
        return sample.toString().replaceAll("\\W", "_");
    }

    @Override
    public void close() throws IOException {
        classes.close();
    }
}
