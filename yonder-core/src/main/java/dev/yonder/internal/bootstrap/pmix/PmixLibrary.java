package dev.yonder.internal.bootstrap.pmix;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.yonder.error.YonderException;
import dev.yonder.internal.platform.NativeLibrary;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.lang.foreign.Arena;

/** The functions of libpmix, and their statuses as exceptions. */
final class PmixLibrary {
    private final NativeLibrary library;

    PmixLibrary(Settings settings) {
        try {
            library = new NativeLibrary(settings.text(Setting.PMIX_LIBRARY));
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
        return (int) library.call(function, arguments);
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
        library.call("free", address);
    }

    /** Runs an action on the library's thread at an event. No later handler hears of the event. */
    void onEvent(int code, Runnable action) {
        String function = "PMIx_Register_event_handler";
        long codes = Arena.global().allocateFrom(JAVA_INT, code).address();
        // With no callback for its completion the call waits, and gives the handler's number.
        int status = call(function, codes, 1, 0, 0, NativeLibrary.callback(action), 0, 0);
        if (status < 0) {
            throw failure("watch the launcher", function, status);
        }
    }

    private YonderException failure(String action, String function, int status) {
        return new YonderException("cannot " + action + ": " + function + " gave "
                + NativeLibrary.stringAt(library.call("PMIx_Error_string", status)) + " (" + status + ")");
    }
}
