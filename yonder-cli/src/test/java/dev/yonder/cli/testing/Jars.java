package dev.yonder.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Yonder's classes in a jar, as a user has them. To load a class from a folder takes a file descriptor. */
public final class Jars {
    private static final String CLASS_PATH = pack();

    private Jars() {}

    public static String classPath() {
        return CLASS_PATH;
    }

    private static String pack() {
        String classPath = System.getProperty("java.class.path");
        if (!Files.isDirectory(Path.of(Command.CORE_CLASSES))) {
            return classPath;
        }
        String jar = Command.ownFile("core.jar").toString();
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf0", jar, "-C", Command.CORE_CLASSES, "."))
                .isZero();
        return jar + ":" + classPath;
    }
}
