package dev.yonder.cli.program;

import dev.yonder.cuda.CudaDriver;
import dev.yonder.error.YonderException;
import dev.yonder.mpi.process.Session;
import dev.yonder.ofi.OfiProvider;
import dev.yonder.ucx.UcxProvider;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.MPI;

/** Jars and folders of classes, in order. */
record ClassPath(List<Path> entries) {
    /** The launcher's own class path. */
    static ClassPath own() {
        return parse(System.getProperty("java.class.path"));
    }

    /** Yonder's libraries without the launcher's, which would shadow a program's own picocli or HdrHistogram. */
    static ClassPath libraries(MpiDialect dialect) {
        return common().and(dialect == MpiDialect.MPJ ? locationOfMpj() : locationOf(MPI.class));
    }

    /** The libraries that every program's class path starts with. */
    static ClassPath common() {
        return new ClassPath(List.of(
                locationOf(YonderException.class),
                locationOf(UcxProvider.class),
                locationOf(CudaDriver.class),
                locationOf(OfiProvider.class),
                locationOf(Session.class)));
    }

    /** An installation keeps this jar in a folder of its own, since {@code lib/*} would put the two dialects in any order. */
    private static Path locationOfMpj() {
        try {
            return locationOf(Class.forName(EntryPoint.MPJ_STARTER, false, ClassPath.class.getClassLoader()));
        } catch (ClassNotFoundException e) {
            return locationOf(MPI.class).resolveSibling("mpj").resolve("yonder-mpj.jar");
        }
    }

    /** Reads a path as {@code java -cp} does, where {@code lib/*} means every jar in {@code lib}. */
    static ClassPath parse(String text) {
        List<Path> entries = new ArrayList<>();
        for (StringTokenizer parts = new StringTokenizer(text, File.pathSeparator); parts.hasMoreTokens(); ) {
            String part = parts.nextToken();
            if (part.equals("*") || part.endsWith(File.separator + "*")) {
                entries.addAll(filesIn(Path.of(part.substring(0, part.length() - 1)), ".jar"));
            } else {
                entries.add(Path.of(part).toAbsolutePath());
            }
        }
        return new ClassPath(entries);
    }

    /** A folder's files with that ending, sorted; none if the folder cannot be listed. */
    static List<Path> filesIn(Path folder, String ending) {
        File[] files = folder.toAbsolutePath()
                .toFile()
                .listFiles((_, name) -> name.toLowerCase(Locale.ROOT).endsWith(ending));
        return files == null
                ? List.of()
                : Stream.of(files).map(File::toPath).sorted().toList();
    }

    ClassPath and(ClassPath more) {
        return new ClassPath(Stream.concat(entries.stream(), more.entries.stream())
                .distinct()
                .toList());
    }

    ClassPath and(Path entry) {
        return and(new ClassPath(List.of(entry.toAbsolutePath())));
    }

    URLClassLoader loader() throws IOException {
        URL[] urls = new URL[entries.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = entries.get(index).toUri().toURL();
        }
        return new URLClassLoader(urls, null);
    }

    boolean hasClass(String name) throws IOException {
        try (URLClassLoader loader = loader()) {
            return loader.findResource(name.replace('.', '/') + ".class") != null;
        }
    }

    /** Text that changes whenever a jar or a class on this path does. */
    String fingerprint() throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path entry : entries) {
            if (Files.exists(entry)) {
                try (Stream<Path> files = Files.walk(entry.toRealPath())) {
                    files.map(Path::toFile)
                            .filter(file -> file.getName().endsWith(".class") || !Files.isDirectory(entry))
                            .sorted()
                            .forEach(file ->
                                    text.append(file).append(file.length()).append(file.lastModified()));
                } catch (UncheckedIOException e) {
                    throw e.getCause();
                }
            }
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    private static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException("cannot locate " + type, e);
        }
    }
}
