package dev.yonder.internal.security;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;

/**
 * Proves the job's secret with HMAC-SHA-256 (RFC 2104). It is built on {@link MessageDigest}, since loading {@code
 * javax.crypto} and seeding a {@code SecureRandom} would lengthen every rank's start.
 */
public final class Secret {
    public static final int PROOF_BYTES = 32;
    private static final int KEY_BYTES = 32;
    private static final int BLOCK_BYTES = 64;

    private final byte[] key;
    private long nonces;

    public Secret(byte[] key) {
        this.key = key.clone();
    }

    /** Makes a random key. The first call in a JVM is slow, since it seeds the generator. */
    public static byte[] newKey() {
        byte[] key = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(key);
        return key;
    }

    public byte[] acceptorProof(byte[] dialerGreeting, byte[] acceptorGreeting) {
        return sign(new byte[] {'A'}, dialerGreeting, acceptorGreeting);
    }

    public byte[] dialerProof(byte[] dialerGreeting, byte[] acceptorGreeting) {
        return sign(new byte[] {'D'}, dialerGreeting, acceptorGreeting);
    }

    /** A value that never repeats, and that nobody without the secret can predict. */
    public byte[] nonce(int rank, int port) {
        ByteBuffer unique = ByteBuffer.allocate(2 * Integer.BYTES + 3 * Long.BYTES);
        unique.putInt(rank).putInt(port).putLong(nonces++);
        unique.putLong(System.currentTimeMillis()).putLong(System.nanoTime());
        return sign(new byte[] {'N'}, unique.array());
    }

    public byte[] sign(byte[]... parts) {
        MessageDigest digest = sha256();
        byte[] shortKey = key.length > BLOCK_BYTES ? digest.digest(key) : key;
        digest.update(pad(shortKey, 0x36));
        for (byte[] part : parts) {
            digest.update(part);
        }
        byte[] inner = digest.digest();
        digest.update(pad(shortKey, 0x5c));
        return digest.digest(inner);
    }

    private static byte[] pad(byte[] key, int mask) {
        byte[] block = new byte[BLOCK_BYTES];
        for (int i = 0; i < BLOCK_BYTES; i++) {
            block[i] = (byte) (i < key.length ? key[i] ^ mask : mask);
        }
        return block;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform must have SHA-256", e);
        }
    }
}
