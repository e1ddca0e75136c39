package dev.yonder.internal.runtime;

import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Sleeper;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;

/**
 * Finds out whether any thread of this process could still act without being woken by another. In doubt, it could.
 *
 * <p>Virtual threads cannot be listed, and show through the JDK's threads that serve them: a carrier that is not idle, a timer
 * that has a task, or a poller of sockets.
 */
final class OtherThreads {
    /** Threads of the JVM and of test runners that start none of the program's work, by how their names begin. */
    private static final List<String> HOUSEKEEPERS = List.of(
            "Reference Handler",
            "Finalizer",
            "Common-Cleaner",
            "Cleaner-",
            "VirtualThread-unblocker",
            "JFR ",
            "junit-jupiter-timeout-watcher",
            "surefire-forkedjvm-");

    private OtherThreads() {}

    /**
     * Gives a number that changes whenever a thread of the program has run, or nothing if one is running or has a time limit.
     * A thread that has just been woken still looks asleep, so only two equal numbers, some time apart, prove anything.
     */
    static OptionalLong restingMark() {
        if (ModuleLayer.boot().findModule("java.management").isEmpty()) {
            return OptionalLong.empty();
        }
        List<Thread> all = platformThreads();
        // What happens in another job of this process may wake a thread that then acts in this one.
        if (all.stream().filter(Observatory::isOwnThread).count() > 1) {
            return OptionalLong.empty();
        }
        List<Thread> programs =
                all.stream().filter(thread -> !isService(thread)).toList();
        return programs.stream().allMatch(OtherThreads::rests) ? WaitCounts.sum(programs) : OptionalLong.empty();
    }

    private static List<Thread> platformThreads() {
        // A virtual thread's group lists no threads, but has the same root.
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 2 * root.activeCount() + 1; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }

    private static boolean isService(Thread thread) {
        String name = thread.getName();
        boolean runsProgram = thread instanceof HandlerThread
                || name.startsWith(ThreadJob.RANK_THREAD)
                || name.startsWith("yonder-pack-");
        return (name.startsWith("yonder-") && !runsProgram)
                || HOUSEKEEPERS.stream().anyMatch(name::startsWith);
    }

    private static boolean rests(Thread thread) {
        if (LockSupport.getBlocker(thread) instanceof Sleeper sleeper) {
            return sleeper.sleepsEndlessly();
        }
        Thread.State state = thread.getState();
        StackTraceElement[] stack = thread.getStackTrace();
        if (stack.length == 0) {
            // The JVM's native threads never have a frame. A thread of the program has none only as it starts or ends.
            return thread.isDaemon() ? isNative(thread) : thread.getName().equals("DestroyJavaVM");
        }
        if (thread instanceof ForkJoinWorkerThread && isIn(stack, "jdk.internal.vm.Continuation", "run")) {
            return false;
        }
        return state == Thread.State.WAITING
                || state == Thread.State.BLOCKED
                || (state == Thread.State.TIMED_WAITING && isIdleWorker(stack));
    }

    private static boolean isNative(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        return group != null && group.getParent() == null;
    }

    /** The time limit of a pool's idle thread only ends the thread, unless the pool has tasks that are due later. */
    private static boolean isIdleWorker(StackTraceElement[] stack) {
        return isIn(stack, "java.util.concurrent.ForkJoinPool", "awaitWork")
                || (isIn(stack, "java.util.concurrent.ThreadPoolExecutor", "getTask")
                        && (isIn(stack, "java.util.concurrent.SynchronousQueue", "poll")
                                || isIn(stack, "java.util.concurrent.LinkedBlockingQueue", "poll")));
    }

    private static boolean isIn(StackTraceElement[] stack, String type, String method) {
        return Arrays.stream(stack)
                .anyMatch(frame -> frame.getClassName().equals(type)
                        && frame.getMethodName().equals(method));
    }

    /** A class of its own, so that the module is loaded only when all else points to a deadlock. */
    private static final class WaitCounts {
        static OptionalLong sum(List<Thread> threads) {
            ThreadMXBean bean = ManagementFactory.getThreadMXBean();
            long sum = bean.getTotalStartedThreadCount();
            for (ThreadInfo info : bean.getThreadInfo(
                    threads.stream().mapToLong(Thread::threadId).toArray())) {
                if (info == null || info.isSuspended()) {
                    return OptionalLong.empty();
                }
                sum += info.getThreadId() + info.getWaitedCount() + info.getBlockedCount();
            }
            return OptionalLong.of(sum);
        }
    }
}
