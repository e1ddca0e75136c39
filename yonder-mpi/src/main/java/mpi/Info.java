package mpi;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.Misuse;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints, as keys and values in the order in which they were first set. */
@SuppressWarnings("AvoidCommonTypeNames") // The API fixes the name.
public final class Info implements Freeable, Cloneable {
    private volatile @Nullable Map<String, String> hints;

    /** Makes one with no hints. */
    public Info() throws MPIException {
        this(Map.of());
    }

    Info(@Nullable Map<String, String> hints) {
        this.hints = hints == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(hints));
    }

    void addAll(Map<String, String> more) {
        hints().putAll(more);
    }

    /** Copies the hints of an argument, for which a null object is as good as an empty one. */
    static Map<String, String> hintsOf(@Nullable Info info) {
        Map<String, String> given = info == null ? null : info.hints;
        return given == null ? new LinkedHashMap<>() : new LinkedHashMap<>(given);
    }

    private Map<String, String> hints() {
        return Checks.present(hints, MPI.ERR_INFO, "the info object is null or was freed");
    }

    private static String checked(String text, int limit, int errorClass) {
        if (text.isEmpty() || text.length() >= limit) {
            throw new Misuse(
                    errorClass, "'" + text + "' has " + text.length() + " characters, not 1 to " + (limit - 1));
        }
        return text;
    }

    private static String checkedKey(String key) {
        return checked(key, MPI.MAX_INFO_KEY, MPI.ERR_INFO_KEY);
    }

    /** Adds or replaces a hint. */
    public void set(String key, String value) throws MPIException {
        Errhandler.run(() -> hints().put(checkedKey(key), checked(value, MPI.MAX_INFO_VAL, MPI.ERR_INFO_VALUE)));
    }

    /** Gives a key's value, or null. */
    public @Nullable String get(String key) throws MPIException {
        return Errhandler.<@Nullable String>call(() -> hints().get(checkedKey(key)));
    }

    /** Removes a hint, which must be there. */
    public void delete(String key) throws MPIException {
        Errhandler.run(() ->
                Checks.present(hints().remove(checkedKey(key)), MPI.ERR_INFO_NOKEY, "there is no key '" + key + "'"));
    }

    /** Gives the number of hints. */
    public int size() throws MPIException {
        return Errhandler.call(() -> hints().size());
    }

    /** Gives the key at an index. */
    public String getKey(int index) throws MPIException {
        return Errhandler.call(() -> {
            List<String> keys = List.copyOf(hints().keySet());
            return keys.get(Checks.index(index, keys.size(), MPI.ERR_ARG, "key"));
        });
    }

    /** Gives a copy. */
    public Info dup() throws MPIException {
        return Errhandler.call(this::clone);
    }

    @Override
    public Info clone() {
        return new Info(hints());
    }

    @Override
    public void free() throws MPIException {
        Errhandler.run(this::hints);
        hints = null;
    }

    /** Tells whether this is {@link MPI#INFO_NULL} or was freed. */
    public boolean isNull() {
        return hints == null;
    }
}
