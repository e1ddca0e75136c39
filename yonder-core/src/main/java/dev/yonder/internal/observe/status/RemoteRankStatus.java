package dev.yonder.internal.observe.status;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;

/**
 * The status that a rank sends to another rank, which may be on another host.
 *
 * @param place as in "process 12 on node3"
 */
public record RemoteRankStatus(String place, RankStatus view) {
    /** As a text in ASCII, which can be cut anywhere. */
    public String encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(place);
            view.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** Throws {@link IllegalArgumentException} for a text that is no answer. */
    public static RemoteRankStatus decode(String text) {
        try (DataInputStream in =
                new DataInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return new RemoteRankStatus(in.readUTF(), RankStatus.read(in));
        } catch (IOException e) {
            throw new IllegalArgumentException("the answer is cut short", e);
        }
    }
}
