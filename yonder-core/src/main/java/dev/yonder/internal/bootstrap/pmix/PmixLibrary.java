package dev.yonder.internal.bootstrap.pmix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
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
 * The functions of libpmix. Those in use take at most seven integers and pointers, and on x86-64 and aarch64 a function
 * ignores further ones, so one shape of downcall serves all: each more would add to a rank's start-up time.
 */
@SuppressWarnings("restricted")
final class PmixLibrary {
    private static final int MOST_ARGUMENTS = 7;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup symbols;

    PmixLibrary(Settings settings) {
        try {
            symbols = SymbolLookup.libraryLookup(settings.text(Setting.PMIX_LIBRARY), Arena.global());
        } catch (IllegalArgumentException e) {
            throw new YonderException(
                    "the launcher speaks PMIx, but " + settings.describe(Setting.PMIX_LIBRARY)
                            + " cannot be loaded; set " + Setting.PMIX_LIBRARY.variable()
                            + " to the path of the launcher's libpmix.so.2",
                    e);
        }
    }

    /** Calls a function that returns a status. The caller keeps alive the memory that the arguments point to. */
    int call(String function, long... arguments) {
        return (int) invoke(function, arguments);
    }

    /** Calls a function that must succeed. */
    void require(String action, String function, long... arguments) {
        int status = call(function, arguments);
        if (status != PmixFormat.PMIX_SUCCESS) {
            throw failure(action, function, status);
        }
    }

    /** Frees memory that the library has handed over. */
    void free(long address) {
        call("free", address);
    }

    /** Runs an action on the library's thread at an event, which it must not return from. */
    void onEvent(int code, Runnable action) {
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            MemorySegment handler = Linker.nativeLinker().upcallStub(run, FunctionDescriptor.ofVoid(), Arena.global());
            MemorySegment codes = Arena.global().allocateFrom(JAVA_INT, code);
            // With no callback the call waits, and gives the handler's number.
            int status = call("PMIx_Register_event_handler", codes.address(), 1, 0, 0, handler.address(), 0, 0);
            if (status < 0) {
                throw failure("watch the launcher", "PMIx_Register_event_handler", status);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Runnable has no run", e);
        }
    }

    static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    static String stringAt(long address) {
        return at(address, Long.MAX_VALUE).getString(0);
    }

    private YonderException failure(String action, String function, int status) {
        return new YonderException("cannot " + action + ": " + function + " gave "
                + stringAt(invoke("PMIx_Error_string", status)) + " (" + status + ")");
    }

    private long invoke(String function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        MemorySegment target = symbols.find(function)
                .orElseThrow(
                        () -> new YonderException(Setting.PMIX_LIBRARY.key() + " names a library without " + function));
        try {
            return (long) CALL.invokeExact(target, all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
        } catch (Throwable e) {
            throw new YonderException("cannot call " + function, e);
        }
    }
}
