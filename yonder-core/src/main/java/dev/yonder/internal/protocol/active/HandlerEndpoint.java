package dev.yonder.internal.protocol.active;

import dev.yonder.internal.protocol.team.Members;

/**
 * A user's handler, as registered on one rank.
 *
 * @param key the number that names it on every member
 */
public record HandlerEndpoint(Members members, long key, String name, Body body) {
    /** Runs the user's code for the message of the rank's {@link Invocation}. */
    public interface Body {
        void handle() throws Exception;
    }
}
