package dev.yonder.internal.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.error.YonderException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.StringTokenizer;

/**
 * One message: {@code cmd=NAME key=value ...} and a newline. Values hold no space, so free text travels as unpadded
 * URL-safe Base64.
 *
 * <p>Yonder's launcher adds to PMI-1:
 *
 * <pre>
 * from a rank   cmd=init ... size=N cores=TEXT [guest=1]
 *               cmd=heard                     from a guest, once it has acted on cmd=aborted
 *               cmd=abort ... reason=TEXT
 *               cmd=barrier_give_up           with no answer; barrier_out then names the missing ranks
 *               cmd=evict rank=R by=E         with no answer; R is told cmd=died of itself
 *               cmd=finalize returned=1       if a restartable program has returned, or closed its job, on all ranks
 *               cmd=apply ranks=N             in place of init, from a newcomer
 * to a rank     cmd=response_to_init replaces=1     if a dead rank would be replaced
 *               cmd=died rank=R cause=TEXT    at any time
 *               cmd=aborted rank=R exitcode=C reason=TEXT     at any time, from rank 0's server
 *               cmd=barrier_out neighbours=N  the ranks that gave the same cores
 *               rc=1 why=TEXT [lost=R | late=1 | again=1]     in a refusal
 * </pre>
 */
public final class PmiLine {
    private final Map<String, String> fields = new LinkedHashMap<>();

    private PmiLine() {}

    public static PmiLine of(String command) {
        return new PmiLine().with("cmd", command);
    }

    /** Reads a line without its newline. Words without "=" are skipped: launchers put spaces in {@code msg}. */
    static PmiLine parse(String text) {
        PmiLine line = new PmiLine();
        for (StringTokenizer words = new StringTokenizer(text, " "); words.hasMoreTokens(); ) {
            String word = words.nextToken();
            int equals = word.indexOf('=');
            if (equals > 0) {
                line.fields.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
            }
        }
        if (!line.has("cmd")) {
            throw line.malformed("has no cmd");
        }
        return line;
    }

    static String encode(String text) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    static String decode(String encoded) {
        try {
            return new String(Base64.getUrlDecoder().decode(encoded), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new YonderException("a PMI value is not Base64", e);
        }
    }

    public PmiLine with(String key, Object value) {
        fields.put(key, value.toString());
        return this;
    }

    public PmiLine withText(String key, String text) {
        return with(key, encode(text));
    }

    /** Makes this reply a refusal. */
    public PmiLine refusing(String why) {
        return with("rc", 1).withText("why", why);
    }

    public String command() {
        return field("cmd");
    }

    public boolean has(String key) {
        return fields.containsKey(key);
    }

    public String field(String key) {
        String value = fields.get(key);
        if (value == null) {
            throw malformed("has no " + key);
        }
        return value;
    }

    public String text(String key) {
        return decode(field(key));
    }

    public int number(String key) {
        try {
            return Integer.parseInt(field(key));
        } catch (NumberFormatException e) {
            throw malformed("has no number as " + key);
        }
    }

    boolean refused() {
        return has("rc") && number("rc") != 0;
    }

    byte[] bytes() {
        return (this + "\n").getBytes(ISO_8859_1);
    }

    @Override
    public String toString() {
        StringJoiner line = new StringJoiner(" ");
        for (Map.Entry<String, String> field : fields.entrySet()) {
            line.add(field.getKey() + "=" + field.getValue());
        }
        return line.toString();
    }

    // Only the keys are shown: a value may be the job's secret.
    private YonderException malformed(String fault) {
        return new YonderException("a PMI line with the fields " + fields.keySet() + " " + fault);
    }
}
