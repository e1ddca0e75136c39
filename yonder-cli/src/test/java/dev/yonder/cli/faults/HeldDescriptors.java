package dev.yonder.cli.faults;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Holds the file descriptors that a process has left. */
final class HeldDescriptors {
    private final List<FileInputStream> files = new ArrayList<>();

    synchronized void takeAll() {
        try {
            while (true) {
                files.add(new FileInputStream("/dev/null"));
            }
        } catch (FileNotFoundException noneLeft) {
            IO.println("opened " + files.size());
        }
    }

    synchronized void close() {
        try {
            while (!files.isEmpty()) {
                files.removeLast().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
