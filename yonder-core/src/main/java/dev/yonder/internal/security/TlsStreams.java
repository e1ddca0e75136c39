package dev.yonder.internal.security;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;

/** The encrypted form of a {@link SecureSocket}. */
final class TlsStreams {
    private TlsStreams() {}

    /** Throws {@link ProtocolException} for a failure that another try would meet again. */
    static SecureSocket open(Socket socket, TlsContext context, ChannelBinding binding) throws IOException {
        try {
            SSLSocket tls = context.socket(socket, binding.dials());
            tls.startHandshake();
            byte[] keyingMaterial = TlsContext.keyingMaterial(tls.getSession());
            // The dialer reads first, so that it gets the alert if the acceptor has refused its certificate.
            if (!binding.dials()) {
                tls.getOutputStream().write(binding.ourProof(keyingMaterial));
            }
            byte[] proof = new byte[Secret.PROOF_BYTES];
            new DataInputStream(tls.getInputStream()).readFully(proof);
            binding.verify(proof, keyingMaterial);
            if (binding.dials()) {
                tls.getOutputStream().write(binding.ourProof(keyingMaterial));
            }
            return new SecureSocket(socket, tls.getInputStream(), tls.getOutputStream());
        } catch (SSLException e) {
            if (e.getCause() instanceof IOException hungUp && !(hungUp instanceof SSLException)) {
                throw hungUp;
            }
            throw refusal(e);
        } catch (IllegalStateException | IllegalArgumentException unusableContext) {
            throw refusal(unusableContext);
        }
    }

    private static ProtocolException refusal(Exception cause) {
        ProtocolException refusal = new ProtocolException("the TLS handshake failed: " + cause.getMessage());
        refusal.initCause(cause);
        return refusal;
    }
}
