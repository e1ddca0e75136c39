package dev.yonder.cli.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The check of the public API fails on each kind of incompatible change, and lets the API grow. */
class PromisesTest {
    /** Each line is a type before and after. */
    private static final String INCOMPATIBLE = """
            public class A {} => class A {}
            public class A {} => public final class A {}
            public class A {} => public abstract class A {}
            public class A {} => public class A { private A() {} }
            public class A<T> {} => public class A<T extends Number> {}
            public class A implements Cloneable {} => public class A {}
            public class A { public void f() {} } => public class A { public void g() {} }
            public class A { public void f() {} } => public class A { protected void f() {} }
            public class A { public void f() {} } => public class A { public static void f() {} }
            public class A { public void f() {} } => public class A { public final void f() {} }
            public class A { public void f() {} } => public class A { public void f() throws Exception {} }
            public class A { public void f() {} } => public class A { public int f() { return 0; } }
            public class A { public void f(int x) {} } => public class A { public void f(long x) {} }
            public class A { public void f(int... x) {} } => public class A { public void f(int[] x) {} }
            public interface A { Comparable<Long> f(); } => public interface A { Comparable<String> f(); }
            public class A { public int x; } => public class A { public final int x = 0; }
            public interface A { int X = 1; } => public interface A { int X = 2; }
            public interface A { void f(); } => public interface A { void f(); void g(); }
            public interface A { default void f() {} } => public interface A { void f(); }
            public interface A { record B() implements A {} } => public sealed interface A { record B() implements A {} }
            public abstract class A {} => public abstract class A { protected abstract void f(); }
            public enum A { X, Y } => public enum A { X }
            public record A(int x, int y) {} => public record A(int y, int x) {}
            public class A { public enum B { X } } => public class A { public enum B { Y } }
            public class A extends B {} class B { public void f() {} } => public class A extends B {} class B {}
            """;

    private static final String COMPATIBLE = """
            public class A { void f() {} private int x; } => public class A {}
            public class A {} => public class A implements Cloneable { public void f() {} public int x; }
            public final class A {} => public class A {}
            public class A { public void f(int x) {} } => public class A { public void f(int y) throws RuntimeException {} }
            public class A { public void f() {} } => public class A extends B {} class B { public void f() {} }
            public interface A { void f(); } => public interface A { void f(); default void g() {} }
            public enum A { X } => public enum A { X, Y }
            """;

    @TempDir
    Path folder;

    @Test
    void incompatibleTypesAreCaught() throws Exception {
        compare(INCOMPATIBLE, true);
    }

    @Test
    void compatibleTypesPass() throws Exception {
        compare(COMPATIBLE, false);
    }

    @Test
    void aSettingKeepsItsKeyItsChoicesAndItsRange() {
        Promises today = new Promises(List.of(), List.of(Setting.TRANSPORT, Setting.RANKS), List.of());
        assertThat(today.baseline())
                .contains("setting yonder.transport accepts 'sim'", "setting yonder.ranks accepts '16777216'");
        List<String> lost = List.of(
                "setting yonder.gone is also YONDER_GONE",
                "setting yonder.transport accepts 'udp'",
                "setting yonder.ranks accepts '0'");
        assertThat(today.broken(lost)).isEqualTo(lost);
        assertThat(today.broken(List.of("setting yonder.ranks accepts '1024'"))).isEmpty();
    }

    @Test
    void aCommandKeepsItsOptionsAndRequiresNoNewOne() {
        OptionSpec.Builder ranks = OptionSpec.builder("-n", "-np").type(int.class);
        List<String> before = run(ranks).baseline();
        assertThat(run(ranks, OptionSpec.builder("--new")).broken(before)).isEmpty();
        assertThat(run(OptionSpec.builder("-n").type(int.class)).broken(before))
                .containsExactly("command yonder run takes -np with a value of Integer");
        assertThat(run(OptionSpec.builder("-n", "-np")).broken(before)).hasSize(2);
        assertThat(run(ranks, OptionSpec.builder("--new").required(true)).broken(before))
                .containsExactly("command yonder run requires 0 of its arguments");
    }

    private static Promises run(OptionSpec.Builder... options) {
        CommandSpec run = CommandSpec.create();
        List.of(options).forEach(option -> run.addOption(option.build()));
        CommandSpec yonder = CommandSpec.create().name("yonder").addSubcommand("run", run);
        return new Promises(List.of(), List.of(), List.of(new CommandLine(yonder)));
    }

    private void compare(String table, boolean breaks) throws Exception {
        List<String> changes = table.lines().toList();
        try (URLClassLoader before = compile(changes, 0);
                URLClassLoader after = compile(changes, 1)) {
            SoftAssertions softly = new SoftAssertions();
            for (int index = 0; index < changes.size(); index++) {
                List<String> broken =
                        promises(after, index).broken(promises(before, index).baseline());
                softly.assertThat(!broken.isEmpty())
                        .as("%s breaks %s", changes.get(index), broken)
                        .isEqualTo(breaks);
            }
            softly.assertAll();
        }
    }

    private static Promises promises(ClassLoader loader, int index) throws ClassNotFoundException {
        return new Promises(Promises.publicTypes(List.of(loader.loadClass("p" + index + ".A"))), List.of(), List.of());
    }

    /** Compiles one side of every change, each in a package of its own. */
    private URLClassLoader compile(List<String> changes, int side) throws Exception {
        Path root = folder.resolve("side" + side);
        List<String> files = new ArrayList<>();
        for (int index = 0; index < changes.size(); index++) {
            Path file = Files.createDirectories(root.resolve("p" + index)).resolve("A.java");
            Files.writeString(
                    file, "package p" + index + ";" + changes.get(index).split("=>", 2)[side]);
            files.add(file.toString());
        }
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        files.addFirst("-proc:none");
        assertThat(javac.run(System.out, System.err, files.toArray(String[]::new)))
                .isZero();
        return new URLClassLoader(new URL[] {root.toUri().toURL()}, null);
    }
}
