package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.error.YonderException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/**
 * A shared library whose functions take at most seven integers and pointers, for calls off the hot paths. On x86-64 and
 * aarch64 a function ignores further ones, so one shape of downcall serves all: each more would add to a rank's start-up
 * time.
 */
@SuppressWarnings("restricted")
public final class NativeLibrary {
    private static final int MOST_ARGUMENTS = 7;
    private static final long RTLD_DEFAULT = 0;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final String name;
    private final SymbolLookup symbols;

    /** Loads it for good. Throws {@link IllegalArgumentException} if that fails. */
    public NativeLibrary(String name) {
        this.name = name;
        this.symbols = SymbolLookup.libraryLookup(name, Arena.global());
    }

    /** Of a result narrower than a word, only the low bits count. The caller keeps the arguments' memory alive. */
    public long call(String function, long... arguments) {
        MemorySegment target =
                symbols.find(function).orElseThrow(() -> new YonderException(name + " has no function " + function));
        return call(function, target, arguments);
    }

    /**
     * Frees memory that a library has handed over. A look-up in one library would find the C library's {@code free}, while
     * the library's own calls go to the first in the process, which may be that of a preloaded allocator.
     */
    public static void free(long address) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lookUp = Linker.nativeLinker().defaultLookup().findOrThrow("dlsym");
            long free = call(
                    "dlsym", lookUp, RTLD_DEFAULT, arena.allocateFrom("free").address());
            call("free", MemorySegment.ofAddress(free), address);
        }
    }

    private static long call(String function, MemorySegment target, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try {
            return (long) CALL.invokeExact(target, all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
        } catch (Throwable e) {
            throw new YonderException("cannot call " + function, e);
        }
    }

    /** The address of a function that ignores its arguments and runs the action, which must not throw. */
    public static long callback(Runnable action, Arena arena) {
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            return Linker.nativeLinker()
                    .upcallStub(run, FunctionDescriptor.ofVoid(), arena)
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Runnable has no run", e);
        }
    }

    public static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    public static String stringAt(long address) {
        return at(address, Long.MAX_VALUE).getString(0);
    }
}
