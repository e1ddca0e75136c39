package dev.yonder.internal.security;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** Makes TLS 1.3 engines and sockets, with the user's certificates or a generated one. The first call is slow. */
public final class TlsContext {
    private static final String PROTOCOL = "TLSv1.3";

    /** The label and the length that RFC 9266 gives for channel bindings. */
    private static final String EXPORTER_LABEL = "EXPORTER-Channel-Binding";

    private static final int EXPORTED_BYTES = 32;

    private final Settings settings;
    private final boolean generated;
    private @Nullable SSLContext context;

    public TlsContext(Settings settings) {
        this.settings = settings;
        generated = settings.sslContext() == null && settings.is(Setting.TLS_CERTIFICATES, "generated");
    }

    /** Gives an engine that checks no more than certificates: its user must verify a {@link ChannelBinding}. */
    public SSLEngine engine(boolean dials) throws SSLException {
        SSLEngine engine = context().createSSLEngine();
        engine.setUseClientMode(dials);
        engine.setSSLParameters(restrict(engine.getSSLParameters()));
        return engine;
    }

    /** Gives a socket over a connected one, on the terms of {@link #engine}. */
    public SSLSocket socket(Socket connected, boolean dials) throws IOException {
        SSLSocket socket = (SSLSocket) context().getSocketFactory().createSocket(connected, (InputStream) null, true);
        socket.setUseClientMode(dials);
        socket.setSSLParameters(restrict(socket.getSSLParameters()));
        return socket;
    }

    static byte[] keyingMaterial(SSLSession session) throws SSLException {
        String lack = "the SSLContext's provider exports no keying material, which binds TLS to the job's secret";
        if (!(session instanceof ExtendedSSLSession extended)) {
            throw new SSLException(lack);
        }
        try {
            return extended.exportKeyingMaterialData(EXPORTER_LABEL, new byte[0], EXPORTED_BYTES);
        } catch (UnsupportedOperationException e) {
            throw new SSLException(lack, e);
        }
    }

    private SSLParameters restrict(SSLParameters parameters) {
        parameters.setProtocols(new String[] {PROTOCOL});
        if (generated) {
            // The key exchange and the signature share one field's arithmetic, so a cold JVM warms up only that.
            parameters.setNamedGroups(new String[] {"x25519"});
            parameters.setSignatureSchemes(new String[] {"ed25519"});
            parameters.setCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384"});
        } else {
            parameters.setNeedClientAuth(true);
        }
        return parameters;
    }

    private synchronized SSLContext context() throws SSLException {
        if (context == null) {
            try {
                SSLContext given = settings.sslContext();
                context = generated ? generate() : given != null ? given : SSLContext.getDefault();
            } catch (GeneralSecurityException e) {
                throw new SSLException("this JVM cannot set up TLS: " + e, e);
            }
        }
        return context;
    }

    private static SSLContext generate() throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance(PROTOCOL);
        context.init(new KeyManager[] {new TlsKey()}, new TrustManager[] {new TlsDeferredTrust()}, null);
        // No session is resumed, and the JDK makes no ticket for one that would outlast TLS's limit of a week.
        context.getServerSessionContext().setSessionTimeout(Integer.MAX_VALUE);
        context.getServerSessionContext().setSessionCacheSize(1);
        return context;
    }
}
