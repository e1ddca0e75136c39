package dev.yonder.cli.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * A program that is known to exist, so that a mistake is reported once and not by every rank.
 *
 * @param javaArguments what tells {@code java} to run it, ending with the main class
 */
public record EntryPoint(List<String> javaArguments, MpiDialect dialect) {
    /** Gives a program the arguments that MPJ Express's launcher would. */
    static final String MPJ_STARTER = "dev.yonder.mpj.Starter";
    /** A class of the launcher itself, with the launcher's class path. */
    public static EntryPoint ofOwnClass(Class<?> main) {
        return of(List.of(), ClassPath.own(), main.getName(), MpiDialect.NONE);
    }

    /** The class path that a program is given. */
    public static String libraries(MpiDialect dialect) {
        return ClassPath.libraries(dialect).toString();
    }

    public static EntryPoint ofClass(String main, String classPath) {
        return checked(List.of(), ClassPath.parse(classPath), main);
    }

    /** {@code java -jar} would ignore Yonder's class path, so the manifest is read here. */
    public static EntryPoint ofJar(Path jar, String classPath) {
        requireFile(jar);
        Attributes attributes = manifestOf(jar).getMainAttributes();
        String main = attributes.getValue(Attributes.Name.MAIN_CLASS);
        if (main == null) {
            throw new IllegalArgumentException(jar + " names no Main-Class; use -cp " + jar + " MAIN");
        }
        List<String> options = new ArrayList<>();
        for (String name : List.of("Add-Exports", "Add-Opens")) {
            StringTokenizer packages =
                    new StringTokenizer((String) attributes.getOrDefault(new Attributes.Name(name), ""));
            while (packages.hasMoreTokens()) {
                options.add("--" + name.toLowerCase(Locale.ROOT) + "=" + packages.nextToken() + "=ALL-UNNAMED");
            }
        }
        return checked(options, ClassPath.parse("").and(jar).and(ClassPath.parse(classPath)), main.strip());
    }

    /** Yonder's libraries come first, since a JVM takes the {@link RankCache} only if its class path starts so. */
    static EntryPoint of(List<String> options, ClassPath classPath, String main, MpiDialect dialect) {
        List<String> arguments = new ArrayList<>(options);
        arguments.addAll(
                List.of("-cp", ClassPath.libraries(dialect).and(classPath).toString()));
        arguments.addAll(dialect == MpiDialect.MPJ ? List.of(MPJ_STARTER, main) : List.of(main));
        return new EntryPoint(arguments, dialect);
    }

    static void requireFile(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(file + (Files.exists(file) ? " is not a file" : " does not exist"));
        }
        if (!Files.isReadable(file)) {
            throw new IllegalArgumentException(file + " is not readable");
        }
    }

    private static EntryPoint checked(List<String> options, ClassPath classPath, String main) {
        try {
            if (!classPath.hasClass(main)) {
                throw new IllegalArgumentException("there is no class " + main + " in " + classPath);
            }
            return of(options, classPath, main, MpiDialect.of(classPath, main));
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + classPath + ": " + e.getMessage(), e);
        }
    }

    private static Manifest manifestOf(Path jar) {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            return manifest == null ? new Manifest() : manifest;
        } catch (IOException e) {
            throw new IllegalArgumentException(jar + " is not a jar: " + e.getMessage(), e);
        }
    }
}
