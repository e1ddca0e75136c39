package dev.yonder.internal.security;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.net.ProtocolException;

/** What one end of a connection says about TLS in its greeting. The proofs cover it, so nobody between can change it. */
public enum Encryption {
    /** The user has turned TLS off. */
    REFUSED(0),
    /** This end finds the other on its own machine, and follows its wish. */
    OPTIONAL(1),
    REQUIRED(2);

    public final short code;

    Encryption(int code) {
        this.code = (short) code;
    }

    public static Encryption of(Settings settings, boolean sameMachine) {
        if (settings.is(Setting.TLS, "false")) {
            return REFUSED;
        }
        return sameMachine && settings.is(Setting.TLS, "auto") ? OPTIONAL : REQUIRED;
    }

    public static Encryption decode(short code) throws ProtocolException {
        for (Encryption encryption : values()) {
            if (encryption.code == code) {
                return encryption;
            }
        }
        throw new ProtocolException("its greeting has the unknown choice of encryption " + code);
    }

    /** Says whether the connection uses TLS, which both ends find alike, or throws if they cannot agree. */
    public boolean agreeWith(Encryption theirs) throws ProtocolException {
        boolean required = this == REQUIRED || theirs == REQUIRED;
        if (required && (this == REFUSED || theirs == REFUSED)) {
            throw new ProtocolException((this == REFUSED
                            ? "the other end requires TLS and this one has "
                            : "this end requires TLS and the other has ")
                    + Setting.TLS.describe("false") + "; give both the same setting");
        }
        return required;
    }
}
