package dev.yonder.ofi;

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
import java.util.Arrays;
import java.util.Collections;

/**
 * Calls into C. The functions in use take only integers and pointers, and a callee ignores the arguments that it does not
 * declare, so two shapes serve all. Native access is granted by module, which is why yonder-core cannot make these calls.
 */
@SuppressWarnings("restricted")
final class Native {
    /** The whole address space, in which an address is an offset. */
    static final RawMemory MEMORY = RawMemory.of(MemorySegment.NULL.reinterpret(Long.MAX_VALUE));

    private static final int MOST_WORDS = 9;
    private static final MethodHandle IN_REGISTERS = shape(6);
    private static final MethodHandle WIDE = shape(MOST_WORDS);

    private Native() {}

    /** A C function. A caller casts the result of one that returns an int. */
    record Function(MemorySegment address) implements EventPoller.Call {
        static Function inLibc(String name) {
            return new Function(Linker.nativeLinker().defaultLookup().findOrThrow(name));
        }

        /** Looks up a function in one of an object's tables, as libfabric's inline functions do. */
        static Function of(long object, Field table, Field slot) {
            return new Function(MemorySegment.ofAddress(slot.get(table.get(object))));
        }

        @Override
        public long call(long first, long second, long third) {
            return call(first, second, third, 0, 0, 0);
        }

        long call(long first, long second, long third, long fourth, long fifth, long sixth) {
            try {
                return (long) IN_REGISTERS.invokeExact(address, first, second, third, fourth, fifth, sixth);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new IllegalStateException("C throws no checked exception", e);
            }
        }

        /** Takes any number of arguments up to nine. */
        long callWith(long... arguments) {
            long[] a = Arrays.copyOf(arguments, MOST_WORDS);
            try {
                return (long) WIDE.invokeExact(address, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new IllegalStateException("C throws no checked exception", e);
            }
        }
    }

    /** Loads a library and never unloads it, since its providers register exit handlers. */
    static SymbolLookup load(String nameOrPath) {
        return SymbolLookup.libraryLookup(nameOrPath, Arena.global());
    }

    /** The text at an address, which is empty for a null pointer. */
    static String text(long address) {
        return address == 0 ? "" : MEMORY.segment().getString(address);
    }

    private static MethodHandle shape(int words) {
        MemoryLayout[] arguments = Collections.nCopies(words, JAVA_LONG).toArray(MemoryLayout[]::new);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, arguments));
    }
}
