package dev.yonder.internal.observe.status;

import dev.yonder.internal.observe.status.StatusFile.Heading;
import dev.yonder.internal.platform.NamelessFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Another process's status file, with that process's id and its parent's. */
record StatusEndpoint(long process, long parent, Path path, Heading heading) {
    /** Finds the status files of those of the processes that belong to this user. */
    static List<StatusEndpoint> find(Stream<ProcessHandle> processes, Consumer<String> warnings) {
        List<StatusEndpoint> endpoints = new ArrayList<>();
        // A forked child holds its parent's descriptors until it execs, so a file that is found twice counts once.
        Set<Object> files = new HashSet<>();
        for (ProcessHandle process : processes.toList()) {
            for (Path path : NamelessFile.heldBy(process.pid(), StatusFile.LABEL)) {
                try (StatusFile statusFile = StatusFile.open(path)) {
                    Object file = Files.readAttributes(path, BasicFileAttributes.class)
                            .fileKey();
                    long parent = process.parent().map(ProcessHandle::pid).orElse(0L);
                    if (statusFile.isOfOtherVersion()) {
                        warnings.accept("process " + process.pid()
                                + " runs another release of Yonder; ask it with the yonder command of that release");
                    } else if (files.add(file)) {
                        statusFile
                                .heading()
                                .ifPresent(
                                        found -> endpoints.add(new StatusEndpoint(process.pid(), parent, path, found)));
                    }
                } catch (IOException leftMeanwhile) {
                    // The process has closed the file, so it has left its job.
                }
            }
        }
        return endpoints;
    }

    boolean isHeld() {
        return NamelessFile.isLabelled(path, StatusFile.LABEL);
    }

    /**
     * Whether two processes hold different ranks of one job. Those that have not agreed on a job number yet are matched
     * by their parent process.
     */
    boolean belongsWith(StatusEndpoint other) {
        Heading theirs = other.heading;
        boolean met = heading.job() != 0 && theirs.job() != 0;
        return heading.size() == theirs.size()
                && heading.ranks() + theirs.ranks() <= heading.size()
                && heading.firstRank() != theirs.firstRank()
                && (met ? heading.job() == theirs.job() : parent == other.parent);
    }
}
