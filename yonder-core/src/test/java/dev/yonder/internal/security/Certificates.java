package dev.yonder.internal.security;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A user's own key and certificate, in the JDK's usual stores and managers. */
public final class Certificates {
    public static final String PASSWORD = "of the tests";

    /** It has the key, and as a trust store it trusts the key's certificate. */
    public final KeyStore store = KeyStore.getInstance("JKS");

    public Certificates() throws GeneralSecurityException, IOException {
        TlsKey key = new TlsKey();
        store.load(null, null);
        store.setKeyEntry("rank", key.getPrivateKey(""), PASSWORD.toCharArray(), key.getCertificateChain(""));
    }

    /** A context that shows this certificate, and accepts only the other. */
    public SSLContext trusting(Certificates other) throws GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(other.store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
