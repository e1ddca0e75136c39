package dev.yonder.cli.service;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A server that deploys a {@link Tenant} with its own copy of Yonder, has it join and close many jobs on threads that live on,
 * and says what is left. Yonder is not on this JVM's class path. The arguments are its classes, the tests' classes and the
 * number of jobs.
 */
final class Container {
    private static final int MOST_COLLECTIONS = 20;

    /** Enough for every kind of job that a tenant makes. */
    private static final int FIRST_JOBS = 12;

    /** The JDK's scheduler of virtual threads comes and goes as it likes. */
    private static final String JDK_THREADS = "ForkJoinPool-[0-9].*|VirtualThread-.*";

    private final ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
    private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    private final Set<String> threadsLeft = new TreeSet<>();

    void main(String[] arguments) throws Exception {
        pool.prestartAllCoreThreads();
        URL[] classes = {
            Path.of(arguments[0]).toUri().toURL(), Path.of(arguments[1]).toUri().toURL()
        };
        // The JDK opens some descriptors on first use, and keeps them.
        deploy(classes, FIRST_JOBS);
        List<String> before = descriptorsAndMappings();
        deploy(classes, Integer.parseInt(arguments[2]));
        List<String> left = descriptorsAndMappings();
        before.forEach(left::remove);
        IO.println("threads " + threadsLeft);
        IO.println("descriptors and mappings " + left);
        for (int i = 0; i < MOST_COLLECTIONS && loadersLeft() > 0; i++) {
            System.gc();
            Thread.sleep(50);
        }
        IO.println("class loaders " + loadersLeft());
        IO.println("handler " + Thread.getDefaultUncaughtExceptionHandler());
        pool.shutdown();
    }

    @SuppressWarnings("unchecked") // The two class loaders share only the JDK's types.
    private void deploy(URL[] classes, int jobs) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
            loaders.add(new WeakReference<>(loader));
            var tenant = (BiConsumer<ExecutorService, Integer>)
                    loader.loadClass(getClass().getPackageName() + ".Tenant")
                            .getConstructor()
                            .newInstance();
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            for (int job = 0; job < jobs; job++) {
                tenant.accept(pool, job);
                noteThreadsBeyond(before);
            }
        }
    }

    private void noteThreadsBeyond(Set<Thread> before) {
        Thread[] threads = new Thread[2 * Thread.activeCount()];
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            if (!before.contains(threads[i]) && !threads[i].getName().matches(JDK_THREADS)) {
                threadsLeft.add(threads[i].getName());
            }
        }
    }

    private long loadersLeft() {
        return loaders.stream().filter(loader -> !loader.refersTo(null)).count();
    }

    /** Of the mappings, those that are shared or hold code: the JVM's and malloc's own come and go. */
    private static List<String> descriptorsAndMappings() throws IOException {
        List<String> held = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    held.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // The JVM reads its container's limits now and then.
                }
            }
        }
        held.removeIf(target -> target.startsWith("/sys/fs/cgroup") || target.startsWith("/proc/"));
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.matches("\\S+ (...s .*|r-xp 00000000 00:00 0 *)"))
                .forEach(held::add);
        return held;
    }
}
