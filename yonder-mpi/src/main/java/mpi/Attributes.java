package mpi;

import dev.yonder.mpi.error.Checks;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The name and the attributes of one communicator, datatype or window. */
final class Attributes {
    /** Whose attributes a key is for. */
    enum Kind {
        COMMUNICATOR,
        DATATYPE,
        WINDOW;

        int createKey() {
            int key = LAST_KEY.incrementAndGet();
            KEYS.put(key, this);
            return key;
        }

        void freeKey(int key) {
            KEYS.remove(checked(key));
        }

        private int checked(int key) {
            Checks.require(
                    KEYS.get(key) == this, MPI.ERR_KEYVAL, "the program has, for this kind of object, no key", key);
            return key;
        }
    }

    private static final AtomicInteger LAST_KEY = new AtomicInteger(MPI.WIN_DISP_UNIT);
    private static final Map<Integer, Kind> KEYS = new ConcurrentHashMap<>();

    private final Kind kind;
    private final Map<Integer, Object> values = new ConcurrentHashMap<>();
    private volatile String name = "";

    Attributes(Kind kind) {
        this.kind = kind;
    }

    void set(int key, @Nullable Object value) {
        values.compute(usable(key), (_, _) -> value);
    }

    @Nullable
    Object get(int key) {
        return values.get(usable(key));
    }

    void delete(int key) {
        values.remove(usable(key));
    }

    /** A key that was freed lasts as long as an attribute has it. */
    private int usable(int key) {
        return values.containsKey(key) ? key : kind.checked(key);
    }

    /** A duplicate inherits the attributes, but not the name. */
    void inherit(Attributes original) {
        values.putAll(original.values);
    }

    String name() {
        return name;
    }

    void rename(String newName) {
        name = newName.substring(0, Math.min(newName.length(), MPI.MAX_OBJECT_NAME - 1));
    }
}
