package dev.yonder.cli.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What this process holds of the things that a leak would pile up. */
record Footprint(long mappings, long sharedMappings, long descriptors, long threads) {
    static Footprint now() throws IOException {
        List<String> maps = Files.readAllLines(Path.of("/proc/self/maps"));
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return new Footprint(
                    maps.size(),
                    maps.stream().filter(line -> line.contains("memfd:")).count(),
                    descriptors.count(),
                    Thread.getAllStackTraces().size());
        }
    }

    /** Prints the growth since an earlier footprint, in the order of the components. */
    void printGrowthSince(Footprint earlier) {
        IO.println("grown " + (mappings - earlier.mappings) + " " + (sharedMappings - earlier.sharedMappings) + " "
                + (descriptors - earlier.descriptors) + " " + (threads - earlier.threads));
    }

    static long peakResidentKibibytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }
}
