package dev.yonder.ofi;

import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.fabric.Fabric;
import dev.yonder.internal.transport.fabric.RankProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Takes a segmentation fault beside an open endpoint, for {@link ProcessTest}. */
final class FaultProgram {
    private FaultProgram() {}

    public static void main(String[] arguments) throws IOException {
        try (Transport _ = Fabric.job(1).getFirst()) {
            RankProgram.catchNullPointers();
            try (Stream<Path> files = Files.list(Path.of("/dev/shm"))) {
                System.out.println(files.count() + " endpoint is left");
            }
        }
    }
}
