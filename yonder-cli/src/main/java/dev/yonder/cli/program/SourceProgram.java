package dev.yonder.cli.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.internal.launch.RankFlags;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * A source file, compiled once for all ranks and kept until an input changes. The cache holds a record (the main class,
 * the source root and the files that the compiler read) and a jar whose name depends on the text of those files.
 */
public final class SourceProgram {
    private static final String SEPARATOR = "\0";

    private final Cache cache = Cache.ofUser();
    private final ClassPath classPath;
    private final Path record;

    private SourceProgram(Path file, ClassPath classPath, boolean preview) throws IOException {
        this.classPath = classPath;
        Path absolute = file.toAbsolutePath().normalize();
        // A new file next to this one can change what a name means.
        List<Path> neighbours = ClassPath.filesIn(absolute.resolveSibling(""), ".java");
        this.record = cache.file(
                List.of(
                        Runtime.version().toString(),
                        Boolean.toString(preview),
                        absolute.toString(),
                        neighbours.toString(),
                        classPath.fingerprint()),
                ".sources");
    }

    /** Compiles the file unless the cache has it. Throws {@link CompilationException} if it has errors. */
    public static EntryPoint compile(Path file, String userClassPath, boolean preview) {
        EntryPoint.requireFile(file);
        ClassPath classPath = ClassPath.libraries().and(ClassPath.parse(userClassPath));
        try {
            SourceProgram program = new SourceProgram(file, classPath, preview);
            Optional<EntryPoint> cached = program.cached();
            return cached.isPresent()
                    ? cached.get()
                    : program.store(new Compilation(file, Files.readString(file)).run(classPath, preview));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(file + " is not UTF-8", e);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot compile " + file + ": " + e, e);
        }
    }

    private Optional<EntryPoint> cached() {
        try {
            List<String> fields = List.of(Files.readString(record).split(SEPARATOR));
            List<String> texts = new ArrayList<>();
            for (String source : fields.subList(Math.min(2, fields.size()), fields.size())) {
                texts.add(Files.readString(Path.of(source)));
            }
            return cache.use(jarOf(texts)) && cache.use(record)
                    ? Optional.of(entryPoint(texts, fields.get(0), Path.of(fields.get(1))))
                    : Optional.empty();
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    private EntryPoint store(Compilation.Result result) throws IOException {
        cache.prune();
        List<String> texts = List.copyOf(result.sources().values());
        cache.write(jarOf(texts), zip(result.classes()));
        List<String> fields =
                new ArrayList<>(List.of(result.mainClass(), result.root().toString()));
        result.sources().keySet().forEach(source -> fields.add(source.toString()));
        cache.write(record, String.join(SEPARATOR, fields).getBytes(UTF_8));
        return entryPoint(texts, result.mainClass(), result.root());
    }

    private Path jarOf(List<String> texts) {
        List<String> ingredients = new ArrayList<>(texts);
        ingredients.add(record.toString());
        return cache.file(ingredients, ".jar");
    }

    /** The source root comes last, for the resources in it. */
    private EntryPoint entryPoint(List<String> texts, String mainClass, Path root) {
        boolean usesVectors = texts.stream().anyMatch(text -> text.contains(RankFlags.VECTOR_MODULE));
        return EntryPoint.of(
                usesVectors ? List.of("--add-modules=" + RankFlags.VECTOR_MODULE) : List.of(),
                new ClassPath(List.of(jarOf(texts))).and(classPath).and(root),
                mainClass);
    }

    private static byte[] zip(Map<String, ByteArrayOutputStream> classes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, ByteArrayOutputStream> compiled : classes.entrySet()) {
                zip.putNextEntry(new ZipEntry(compiled.getKey().replace('.', '/') + ".class"));
                compiled.getValue().writeTo(zip);
            }
        }
        return bytes.toByteArray();
    }
}
