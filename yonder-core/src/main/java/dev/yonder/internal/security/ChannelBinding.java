package dev.yonder.internal.security;

import java.net.ProtocolException;
import java.security.MessageDigest;

/**
 * Ties a TLS session to the secret and to the greetings before it. The first data from each end is a proof over keying
 * material that only the session's two ends have. A relay that ends TLS has two sessions, so no proof fits both. One that
 * crosses two connections fails on the greetings.
 */
public final class ChannelBinding {
    private final Secret secret;
    private final byte[] dialerGreeting;
    private final byte[] acceptorGreeting;
    private final boolean dials;

    /** Describes the end that dialed, or the one that accepted. */
    public ChannelBinding(Secret secret, byte[] dialerGreeting, byte[] acceptorGreeting, boolean dials) {
        this.secret = secret;
        this.dialerGreeting = dialerGreeting;
        this.acceptorGreeting = acceptorGreeting;
        this.dials = dials;
    }

    boolean dials() {
        return dials;
    }

    byte[] ourProof(byte[] keyingMaterial) {
        return proof(dials, keyingMaterial);
    }

    void verify(byte[] theirProof, byte[] keyingMaterial) throws ProtocolException {
        if (!MessageDigest.isEqual(theirProof, proof(!dials, keyingMaterial))) {
            throw new ProtocolException("something between the two ends intercepts TLS");
        }
    }

    private byte[] proof(boolean ofDialer, byte[] keyingMaterial) {
        return secret.sign(
                new byte[] {(byte) (ofDialer ? 'C' : 'S')}, dialerGreeting, acceptorGreeting, keyingMaterial);
    }
}
