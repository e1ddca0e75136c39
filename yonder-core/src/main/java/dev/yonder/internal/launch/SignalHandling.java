package dev.yonder.internal.launch;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/**
 * An action that this process takes on a signal, until it is closed. It reaches {@code sun.misc.Signal} by reflection, since
 * that class may be absent, and javac's warning about it cannot be turned off.
 */
public final class SignalHandling implements AutoCloseable {
    private final AutoCloseable restore;

    private SignalHandling(AutoCloseable restore) {
        this.restore = restore;
    }

    /** Does nothing where the system has no such signal, the JVM keeps it, or the module jdk.unsupported is absent. */
    public static SignalHandling of(String name, Runnable action) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Method handle = signalType.getMethod("handle", signalType, handlerType);
            Object signal = signalType.getConstructor(String.class).newInstance(name);
            Object earlier = handle.invoke(null, signal, handler(handlerType, signalType, action));
            return new SignalHandling(() -> handle.invoke(null, signal, earlier));
        } catch (ReflectiveOperationException unavailable) {
            return new SignalHandling(() -> {});
        }
    }

    @Override
    public void close() {
        try {
            restore.close();
        } catch (Exception e) {
            throw new IllegalStateException("cannot give a signal its earlier handler", e);
        }
    }

    /** Does what javac does for a lambda. A {@code Proxy} takes several times as long to make. */
    private static Object handler(Class<?> handlerType, Class<?> signalType, Runnable action)
            throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle body =
                lookup.findStatic(SignalHandling.class, "run", methodType(void.class, Runnable.class, Object.class));
        MethodType shape = methodType(void.class, signalType);
        try {
            return LambdaMetafactory.metafactory(
                            lookup, "handle", methodType(handlerType, Runnable.class), shape, body, shape)
                    .getTarget()
                    .invoke(action);
        } catch (Throwable e) {
            throw new ReflectiveOperationException("cannot make a signal handler", e);
        }
    }

    @SuppressWarnings("unused") // The handler calls it.
    private static void run(Runnable action, Object signal) {
        action.run();
    }
}
