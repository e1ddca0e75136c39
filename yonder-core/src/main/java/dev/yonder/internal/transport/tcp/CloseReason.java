package dev.yonder.internal.transport.tcp;

import java.net.ProtocolException;

/** Why a stream ends, called its ending. The code is sent in place of a record's length. */
enum CloseReason {
    /** The connection is idle. The other end ends its stream too, and either may connect again. */
    IDLE(-1),
    /** The rank has left the job. */
    LEFT(-2);

    final int code;

    CloseReason(int code) {
        this.code = code;
    }

    static CloseReason of(long code) throws ProtocolException {
        for (CloseReason ending : values()) {
            if (ending.code == code) {
                return ending;
            }
        }
        throw new ProtocolException("a record has the length " + code);
    }
}
