package dev.yonder.cli.manual;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A fenced block of the manual, with the directives in the comment above it. CONTRIBUTING.md explains them. */
record Sample(String page, int line, String language, String code, Map<String, List<String>> directives) {
    private static final Set<String> DIRECTIVES = Set.of("ranks", "prints", "given", "file", "from", "needs", "skip");
    private static final Pattern BLOCK = Pattern.compile(
            "(?:^ *<!--(?<comment>(?:[^>]++|(?<!--)>)*+)>\\s*)?^ *(?<fence>```|~~~)(?<language>[^\n]*)\n"
                    + "(?<code>.*?)^ *\\k<fence>$",
            Pattern.MULTILINE | Pattern.DOTALL);

    private static final Pattern SNIPPET =
            Pattern.compile("\\{@snippet :\n(.*?)^ *\\* }\n(?= *\\*/?\n)", Pattern.MULTILINE | Pattern.DOTALL);

    /** The pages, relative to the root. */
    static List<String> pages() {
        return Stream.concat(
                        Stream.of("", "benchmarks").flatMap(folder -> list(Command.ROOT.resolve(folder)).stream()),
                        filesUnder(Command.ROOT.resolve("docs")))
                .map(file -> Command.ROOT.relativize(file).toString())
                .filter(name -> name.endsWith(".md"))
                .sorted()
                .toList();
    }

    static Stream<Sample> all() {
        return pages().stream().flatMap(page -> parse(page, read(page)).stream());
    }

    /** The snippets in the Javadoc of the public packages. */
    static Stream<Sample> inJavadoc() {
        return Stream.of("", "array", "data", "error", "grid")
                .flatMap(
                        folder -> list(Command.ROOT.resolve("yonder-core/src/main/java/dev/yonder/" + folder)).stream())
                .filter(Files::isRegularFile)
                .flatMap(Sample::snippets);
    }

    private static Stream<Sample> snippets(Path file) {
        String text = read(file.toString());
        return SNIPPET.matcher(text)
                .results()
                .map(snippet -> new Sample(
                        file.getFileName().toString(),
                        lineAt(text, snippet.start(1)),
                        "java",
                        snippet.group(1).replaceAll("(?m)^ *\\*", ""),
                        Map.of()));
    }

    private static int lineAt(String text, int index) {
        return (int) text.substring(0, index).lines().count();
    }

    static List<Sample> parse(String page, String text) {
        return BLOCK.matcher(text).results().map(block -> of(page, text, block)).toList();
    }

    static String read(String file) {
        try {
            return Files.readString(Command.ROOT.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Sample of(String page, String text, MatchResult block) {
        int line = lineAt(text, block.start("code"));
        Map<String, List<String>> directives = new HashMap<>();
        String comment = block.group("comment") == null ? "" : block.group("comment");
        for (String directive :
                comment.replaceFirst("--\\z", "").strip().lines().toList()) {
            String[] parts = directive.split(":", 2);
            if (parts.length < 2 || !DIRECTIVES.contains(parts[0].strip())) {
                throw new IllegalArgumentException(
                        page + ":" + line + " has the unknown directive '" + directive + "'");
            }
            directives.computeIfAbsent(parts[0].strip(), _ -> new ArrayList<>()).add(parts[1].strip());
        }
        return new Sample(page, line, block.group("language"), block.group("code"), directives);
    }

    private static Stream<Path> filesUnder(Path path) {
        return Files.isDirectory(path) ? list(path).stream().flatMap(Sample::filesUnder) : Stream.of(path);
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> values(String directive) {
        return directives.getOrDefault(directive, List.of());
    }

    Optional<String> value(String directive) {
        return values(directive).stream().findFirst();
    }

    boolean has(String directive) {
        return directives.containsKey(directive);
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}
