package dev.yonder.internal.security;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * A new Ed25519 key for the accepting end, which lives in memory only. The JDK's TLS 1.3 takes no shared key from a program
 * and needs a certificate, but has no public way to make one. Nobody relies on this one, so its own signature is zeros.
 */
final class TlsKey extends X509ExtendedKeyManager {
    private static final String ALIAS = "yonder";

    // The tags of DER.
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT_IDENTIFIER = 0x06;
    private static final int UTF8_STRING = 0x0c;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int SET = 0x31;

    private static final int SIGNATURE_BYTES = 64;

    private final KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    private final X509Certificate certificate;

    TlsKey() throws GeneralSecurityException {
        byte[] ed25519 = der(SEQUENCE, der(OBJECT_IDENTIFIER, new byte[] {43, 101, 112}));
        byte[] commonName = der(OBJECT_IDENTIFIER, new byte[] {85, 4, 3});
        byte[] name = der(SEQUENCE, der(SET, der(SEQUENCE, commonName, der(UTF8_STRING, ALIAS.getBytes(US_ASCII)))));
        byte[] always = der(
                SEQUENCE,
                der(UTC_TIME, "700101000000Z".getBytes(US_ASCII)),
                der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
        byte[] serial = der(INTEGER, new byte[] {1});
        byte[] body = der(
                SEQUENCE, serial, ed25519, name, always, name, pair.getPublic().getEncoded());
        byte[] encoded = der(SEQUENCE, body, ed25519, der(BIT_STRING, new byte[1 + SIGNATURE_BYTES]));
        certificate = (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = 0;
        for (byte[] part : parts) {
            length += part.length;
        }
        assert length < 256 : "the length must fit one byte";
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (length >= 128) {
            value.write(0x81);
        }
        value.write(length);
        for (byte[] part : parts) {
            value.writeBytes(part);
        }
        return value.toByteArray();
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return keyType.equals(pair.getPrivate().getAlgorithm()) ? ALIAS : null;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return chooseServerAlias(keyType, issuers, null);
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[] {ALIAS};
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return new X509Certificate[] {certificate};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return pair.getPrivate();
    }
}
