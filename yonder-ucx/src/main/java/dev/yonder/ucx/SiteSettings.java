package dev.yonder.ucx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of the UCX settings that the user or the site has chosen, in the environment or in a ucx.conf. */
final class SiteSettings {
    private static final String FILE = "ucx.conf";
    private static final Pattern ASSIGNMENT = Pattern.compile("([^#;=:]+?)\\s*[=:].*");

    private final Set<String> names;

    /** Reads the files that UCX does. Some lie beside the library, whose path is known only once it is loaded. */
    SiteSettings(Map<String, String> environment, @Nullable Path library) {
        names = new HashSet<>(environment.keySet());
        List<Path> files = new ArrayList<>(List.of(Path.of("/etc/ucx", FILE), Path.of(FILE)));
        if (library != null) {
            files.add(library.resolveSibling("../etc/" + FILE));
            files.add(library.resolveSibling("../etc/ucx/" + FILE));
        }
        for (String variable : List.of("HOME", "UCX_CONFIG_DIR")) {
            String folder = environment.get(variable);
            if (folder != null) {
                files.add(Path.of(folder, FILE));
            }
        }
        files.forEach(this::read);
    }

    boolean has(String name) {
        return names.contains(name);
    }

    /** A section with a condition, such as "CPU model=Grace", is UCX's tuning for some machines, and does not count. */
    private void read(Path file) {
        boolean conditional = false;
        for (String line : lines(file)) {
            Matcher assignment = ASSIGNMENT.matcher(line.strip());
            if (line.strip().startsWith("[")) {
                conditional = false;
            } else if (assignment.matches()) {
                conditional |= !assignment.group(1).startsWith("UCX_");
                if (!conditional) {
                    names.add(assignment.group(1));
                }
            }
        }
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
