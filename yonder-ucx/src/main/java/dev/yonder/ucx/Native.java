package dev.yonder.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.fabric.EventPoller;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Calls into C and back. Every function in use takes only integers and pointers, and on x86-64 and aarch64 a callee ignores
 * the arguments that it does not declare. So two shapes of downcall serve all, which keeps start-up short.
 */
@SuppressWarnings("restricted")
final class Native {
    /** The whole address space, in which an address is an offset. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    static final RawMemory RAW_MEMORY = RawMemory.of(MEMORY);

    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle UNARY = LINKER.downcallHandle(words(JAVA_LONG, 1));
    private static final MethodHandle GENERAL = LINKER.downcallHandle(words(JAVA_LONG, 7));

    private Native() {}

    /** A function that C calls with up to six words. An exception out of it would end the JVM. */
    interface Callback {
        byte call(long first, long second, long third, long fourth, long fifth, long sixth);
    }

    /**
     * A C function. The caller must narrow the result to the declared return type, since the upper bytes are
     * undefined.
     */
    record Function(String name, MemorySegment address) implements EventPoller.Call {
        static Function in(SymbolLookup library, String name) {
            return new Function(name, library.findOrThrow(name));
        }

        static Function inLibc(String name) {
            return in(LINKER.defaultLookup(), name);
        }

        long call(long only) {
            try {
                return (long) UNARY.invokeExact(address, only);
            } catch (Throwable e) {
                throw unchecked(e);
            }
        }

        long call(long first, long second) {
            return call(first, second, 0, 0, 0, 0, 0);
        }

        @Override
        public long call(long first, long second, long third) {
            return call(first, second, third, 0, 0, 0, 0);
        }

        long call(long first, long second, long third, long fourth, long fifth, long sixth, long seventh) {
            try {
                return (long) GENERAL.invokeExact(address, first, second, third, fourth, fifth, sixth, seventh);
            } catch (Throwable e) {
                throw unchecked(e);
            }
        }
    }

    /** Gives the address at which C can call back for as long as the arena is open. */
    static long pointerTo(Callback callback, Arena arena) {
        FunctionDescriptor shape = words(JAVA_BYTE, 6);
        try {
            MethodHandle target = MethodHandles.lookup().findVirtual(Callback.class, "call", shape.toMethodType());
            Rehearsal rehearsal = new Rehearsal(callback);
            MemorySegment stub = LINKER.upcallStub(target.bindTo(rehearsal), shape, arena);
            rehearsal.hold(new Function("a callback", stub));
            return stub.address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Callback has no method of its shape", e);
        }
    }

    /**
     * The JDK generates classes during a stub's first calls, outside the callback. If the heap is full by then, that ends the
     * JVM without naming the rank. So those calls are made at once, and to no effect.
     */
    private static final class Rehearsal implements Callback {
        /** Above the 127 calls after which the JDK specialises a method handle. */
        private static final int CALLS = 130;

        private final Callback real;
        private boolean over;

        Rehearsal(Callback real) {
            this.real = real;
        }

        void hold(Function stub) {
            for (int i = 0; i < CALLS; i++) {
                stub.call(0, 0);
            }
            over = true;
        }

        @Override
        public byte call(long first, long second, long third, long fourth, long fifth, long sixth) {
            return over ? real.call(first, second, third, fourth, fifth, sixth) : 0;
        }
    }

    /** Loads a library and never unloads it, since UCX starts threads and registers exit handlers. */
    static SymbolLookup load(String nameOrPath) {
        return SymbolLookup.libraryLookup(nameOrPath, Arena.global());
    }

    /** The library that holds a function, if the loader knows. */
    static @Nullable Path fileOf(Function function) {
        try (Arena arena = Arena.ofConfined()) {
            // A Dl_info is four pointers, of which the first is to the path.
            MemorySegment info = arena.allocate(JAVA_LONG, 4);
            int found = (int) Function.inLibc("dladdr").call(function.address().address(), info.address());
            return found == 0 ? null : Path.of(MEMORY.getString(info.get(JAVA_LONG, 0)));
        }
    }

    static byte[] bytesAt(long address, long bytes) {
        return MEMORY.asSlice(address, bytes).toArray(JAVA_BYTE);
    }

    private static FunctionDescriptor words(MemoryLayout result, int count) {
        return FunctionDescriptor.of(
                result, Collections.nCopies(count, JAVA_LONG).toArray(new MemoryLayout[0]));
    }

    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}
