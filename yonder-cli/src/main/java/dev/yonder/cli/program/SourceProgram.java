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
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * A source file, compiled once for all ranks and kept until an input changes. The cache holds a record (the main class,
 * the source root, the dialect of MPI and the files that the compiler read) and a jar whose name depends on the text of those files.
 */
public final class SourceProgram {
    private static final String SEPARATOR = "\0";
    private static final int FIXED_FIELDS = 3;

    private final ProgramCache cache = ProgramCache.ofUser();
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
                        ClassPath.libraries(MpiDialect.OPEN_MPI)
                                .and(ClassPath.libraries(MpiDialect.MPJ))
                                .and(classPath)
                                .fingerprint()),
                ".sources");
    }

    /** Compiles the file unless the cache has it. Throws {@link CompilationException} if it has errors. */
    public static EntryPoint compile(Path file, String userClassPath, boolean preview) {
        EntryPoint.requireFile(file);
        ClassPath classPath = ClassPath.parse(userClassPath);
        try {
            SourceProgram program = new SourceProgram(file, classPath, preview);
            Optional<EntryPoint> cached = program.cached();
            return cached.isPresent() ? cached.get() : program.compile(file, preview);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(file + " is not UTF-8", e);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot compile " + file + ": " + e, e);
        }
    }

    /** A program that uses package {@code mpi} and does not compile for Open MPI may be one for MPJ Express. */
    private EntryPoint compile(Path file, boolean preview) throws IOException {
        String text = Files.readString(file);
        Compilation first = new Compilation(file, text);
        try {
            return store(first.run(ClassPath.libraries(MpiDialect.OPEN_MPI).and(classPath), preview), false);
        } catch (CompilationException forOpenMpi) {
            if (!first.hasRead(Pattern.compile("\\bmpi\\."))) {
                throw forOpenMpi;
            }
            try {
                return store(
                        new Compilation(file, text)
                                .run(ClassPath.libraries(MpiDialect.MPJ).and(classPath), preview),
                        true);
            } catch (CompilationException forMpj) {
                // The wrong dialect reports the program's real errors plus spurious ones, so the shorter report is the
                // right one.
                throw forMpj.diagnostics().length() < forOpenMpi.diagnostics().length() ? forMpj : forOpenMpi;
            }
        }
    }

    private Optional<EntryPoint> cached() {
        try {
            List<String> fields = List.of(Files.readString(record).split(SEPARATOR));
            List<String> texts = new ArrayList<>();
            for (String source : fields.subList(Math.min(FIXED_FIELDS, fields.size()), fields.size())) {
                texts.add(Files.readString(Path.of(source)));
            }
            return cache.use(jarOf(texts)) && cache.use(record)
                    ? Optional.of(
                            entryPoint(texts, fields.get(0), Path.of(fields.get(1)), MpiDialect.valueOf(fields.get(2))))
                    : Optional.empty();
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    private EntryPoint store(Compilation.Result result, boolean needsMpj) throws IOException {
        cache.prune();
        List<String> texts = List.copyOf(result.sources().values());
        cache.write(jarOf(texts), zip(result.classes()));
        MpiDialect dialect = needsMpj
                ? MpiDialect.MPJ
                : MpiDialect.of(new ClassPath(List.of(jarOf(texts))).and(classPath), result.mainClass());
        List<String> fields =
                new ArrayList<>(List.of(result.mainClass(), result.root().toString(), dialect.name()));
        result.sources().keySet().forEach(source -> fields.add(source.toString()));
        cache.write(record, String.join(SEPARATOR, fields).getBytes(UTF_8));
        return entryPoint(texts, result.mainClass(), result.root(), dialect);
    }

    private Path jarOf(List<String> texts) {
        List<String> ingredients = new ArrayList<>(texts);
        ingredients.add(record.toString());
        return cache.file(ingredients, ".jar");
    }

    /** The source root comes last, for the resources in it. */
    private EntryPoint entryPoint(List<String> texts, String mainClass, Path root, MpiDialect dialect) {
        boolean usesVectors = texts.stream().anyMatch(text -> text.contains(RankFlags.VECTOR_MODULE));
        return EntryPoint.of(
                usesVectors ? List.of("--add-modules=" + RankFlags.VECTOR_MODULE) : List.of(),
                new ClassPath(List.of(jarOf(texts))).and(classPath).and(root),
                mainClass,
                dialect);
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
