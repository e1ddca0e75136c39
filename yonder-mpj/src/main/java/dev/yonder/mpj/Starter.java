package dev.yonder.mpj;

import dev.yonder.Job;
import dev.yonder.mpi.process.Session;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs a program as MPJ Express's launcher does: its arguments follow its rank, the number of ranks and the name of a device.
 * The first argument here is the program's main class.
 */
public final class Starter {
    private static final int LAUNCHERS_ARGUMENTS = 3;
    /** The device of the multicore mode, in which the second argument is the number of ranks. */
    private static final String DEVICE = "smpdev";

    private static final Set<String> DEVICES = Set.of(DEVICE, "niodev", "mxdev", "native");
    private static final int THREAD_MULTIPLE = 3;

    private Starter() {}

    static void main(String[] arguments) throws Throwable {
        Class<?> program = Class.forName(arguments[0], false, ClassLoader.getSystemClassLoader());
        Method main = mainOf(program);
        Job job = session().job();
        String[] given = Stream.concat(
                        Stream.of(Integer.toString(job.rank()), Integer.toString(job.size()), DEVICE),
                        Stream.of(arguments).skip(1))
                .toArray(String[]::new);
        try {
            Object[] parameters = main.getParameterCount() == 0 ? new Object[0] : new Object[] {given};
            main.invoke(Modifier.isStatic(main.getModifiers()) ? null : instanceOf(program), parameters);
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        }
        leaveAfterOtherThreads();
    }

    /** Joins the job, unless this process has. */
    public static synchronized Session session() {
        return Session.hasStarted() ? Session.current() : Session.start(THREAD_MULTIPLE);
    }

    /** Gives the program's own arguments, whether or not a launcher has put its three before them. */
    public static String[] ownArguments(String[] arguments) {
        boolean launched = arguments.length >= LAUNCHERS_ARGUMENTS
                && arguments[0].matches("[0-9]+")
                && DEVICES.contains(arguments[2]);
        return Arrays.copyOfRange(arguments, launched ? LAUNCHERS_ARGUMENTS : 0, arguments.length);
    }

    /** Chooses as {@code java} does, which prefers a method that takes the arguments. */
    private static Method mainOf(Class<?> program) throws NoSuchMethodException {
        for (List<Class<?>> parameters : List.of(List.<Class<?>>of(String[].class), List.<Class<?>>of())) {
            for (Class<?> type = program; type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals("main")
                            && !Modifier.isPrivate(method.getModifiers())
                            && List.of(method.getParameterTypes()).equals(parameters)) {
                        method.setAccessible(true);
                        return method;
                    }
                }
            }
        }
        throw new NoSuchMethodException(program.getName() + " has no main method");
    }

    private static Object instanceOf(Class<?> program) throws ReflectiveOperationException {
        Constructor<?> constructor = program.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** MPJ Express lets a program end with no {@code Finalize}, which for Yonder would be a rank's death. */
    private static void leaveAfterOtherThreads() throws InterruptedException {
        while (!Session.hasEnded()) {
            Optional<Thread> other = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> !thread.isDaemon() && !thread.equals(Thread.currentThread()))
                    .findAny();
            if (other.isPresent()) {
                other.get().join();
            } else {
                Session.end();
            }
        }
    }
}
