package dev.yonder.cli;

import dev.yonder.cli.program.EntryPoint;
import picocli.CommandLine.Command;

/** Tells a plain {@code javac} or {@code java} where Yonder is. */
@Command(name = "classpath", description = "Prints the class path of Yonder's libraries.")
final class ClassPathCommand implements Runnable {
    @Override
    public void run() {
        System.out.println(EntryPoint.libraries());
    }
}
