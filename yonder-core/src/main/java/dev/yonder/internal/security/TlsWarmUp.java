package dev.yonder.internal.security;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Has the JIT compile AES-GCM early. Only code from the optimizing compiler uses the processor's instructions for it, which
 * are 30 times as fast, and that compiler goes by the number of calls. Full TLS records reach that number after about 30 MB.
 * Short calls on bytes that nobody reads reach it in a tenth of the time.
 */
public final class TlsWarmUp {
    private static final int CALLS = 8000;

    /** The JDK takes the path of long records from 512 bytes, and another for the blocks that are left. */
    private static final int CALL_BYTES = 560;

    private TlsWarmUp() {}

    public static void run() {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(new byte[16], "AES"),
                    new GCMParameterSpec(128, new byte[12]));
            byte[] bytes = new byte[CALL_BYTES];
            for (int i = 0; i < CALLS; i++) {
                cipher.update(bytes, 0, CALL_BYTES, bytes, 0);
            }
        } catch (GeneralSecurityException | RuntimeException anotherProvider) {
            // A provider that refuses this is not the JDK's, whose cipher is the one that needs it.
        }
    }
}
