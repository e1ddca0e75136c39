package dev.yonder.cli.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.yonder.internal.launch.RankFlags;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a source file in memory, and finds other sources and the main class as {@code java FILE.java} does. */
final class Compilation implements TaskListener {
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final Path file;
    private final JavaFileObject source;
    private final Map<Path, String> sources = new LinkedHashMap<>();
    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();
    private final List<String> runnable = new ArrayList<>();

    /**
     * What a compilation made, and from what.
     *
     * @param root the folder in which the packages start
     * @param sources the text of every file that was compiled
     */
    record Result(String mainClass, Path root, Map<Path, String> sources, Map<String, ByteArrayOutputStream> classes) {}

    Compilation(Path file, String text) {
        this.file = file;
        this.source = new MainSource(file, text);
    }

    Result run(ClassPath classPath, boolean preview) throws IOException {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-Xdiags:verbose"));
        options.addAll(List.of("--add-modules", RankFlags.VECTOR_MODULE, "-Xlint:-incubating"));
        if (preview) {
            options.addAll(List.of(
                    "--enable-preview",
                    "--source",
                    Integer.toString(Runtime.version().feature())));
        }
        StringWriter diagnostics = new StringWriter();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            Path root = root(files);
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath.entries());
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
            JavacTask task = task(diagnostics, new InMemory(files), options);
            task.addTaskListener(this);
            task.addTaskListener(new MainFinder(task));
            if (!task.call()) {
                throw new CompilationException(file, diagnostics.toString());
            }
            return new Result(mainClass(), root, sources, classes);
        }
    }

    /** Tells whether a file that the compiler has read has such text. */
    boolean hasRead(Pattern text) {
        return sources.values().stream().anyMatch(text.asPredicate());
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.PARSE) {
            JavaFileObject parsed = event.getSourceFile();
            try {
                sources.put(Path.of(parsed.toUri()), parsed.getCharContent(true).toString());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private JavacTask task(Writer diagnostics, JavaFileManager files, List<String> options) {
        return (JavacTask) compiler.getTask(diagnostics, files, null, options, null, List.of(source));
    }

    /** The file's folder, less its package's folders if it lies in them. */
    private Path root(JavaFileManager files) throws IOException {
        CompilationUnitTree unit =
                task(Writer.nullWriter(), files, List.of()).parse().iterator().next();
        Path folder = file.toAbsolutePath().normalize().resolveSibling("");
        if (unit.getPackageName() == null) {
            return folder;
        }
        Path packages = Path.of(unit.getPackageName().toString().replace('.', '/'));
        return folder.endsWith(packages)
                ? folder.resolve("../".repeat(packages.getNameCount())).normalize()
                : folder;
    }

    private String mainClass() {
        if (runnable.isEmpty()) {
            throw new IllegalArgumentException(file + " has no main method");
        }
        return runnable.getFirst();
    }

    /** Notes the file's top-level classes that have a main method, in order. */
    private final class MainFinder implements TaskListener {
        private final JavacTask task;

        MainFinder(JavacTask task) {
            this.task = task;
        }

        @Override
        public void started(TaskEvent event) {
            TypeElement type = event.getTypeElement();
            if (event.getKind() == TaskEvent.Kind.ANALYZE
                    && event.getSourceFile().toUri().equals(source.toUri())
                    && ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
                            .anyMatch(method -> method.getSimpleName().contentEquals("main"))) {
                runnable.add(task.getElements().getBinaryName(type).toString());
            }
        }
    }

    /** As with {@code java FILE.java}, a public class need not have the file's name. */
    private static final class MainSource extends SimpleJavaFileObject {
        private final Path file;
        private final String text;

        MainSource(Path file, String text) {
            super(file.toAbsolutePath().normalize().toUri(), Kind.SOURCE);
            this.file = file;
            this.text = text;
        }

        @Override
        public String getName() {
            return file.toString();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }

    private final class InMemory extends ForwardingJavaFileManager<StandardJavaFileManager> {
        InMemory(StandardJavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(source.toUri(), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return classes.computeIfAbsent(className, _ -> new ByteArrayOutputStream());
                }
            };
        }
    }
}
