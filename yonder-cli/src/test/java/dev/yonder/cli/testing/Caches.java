package dev.yonder.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;

/** The ranks' AOT cache for the classes under test, so that ranks start as a user's do, and as soon. */
public final class Caches {
    /** Empty when the libraries are folders, as before Maven's package phase: a JVM caches only what is in jars. */
    public static final String FOLDER = Command.CORE_CLASSES.endsWith(".jar") ? make() : "";

    private Caches() {}

    private static String make() {
        File folder = Command.ownFile("caches").toFile();
        assertThat(folder.mkdirs() || folder.isDirectory()).isTrue();
        Command.java("-cp", System.getProperty("java.class.path"), "dev.yonder.cli.program.RankCache")
                .with(new File(folder, "rank.aot").toString())
                .run()
                .errorLines(0);
        return folder.toString();
    }
}
