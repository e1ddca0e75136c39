package dev.yonder.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.internal.settings.Settings;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * Turns connected, blocking sockets into {@link SecureSocket}s: both ends prove a secret without sending it, and use TLS as
 * {@code yonder.tls} says. One instance serves any number of sockets and threads.
 *
 * <pre>
 * acceptor   greeting: magic (4)  version (4)  encryption (2)  nonce (32)
 * dialer     greeting, proof (32)
 * acceptor   proof (32), or zeros if the dialer's was wrong
 * both       with TLS: its handshake, and inside it the proofs of a {@link ChannelBinding}
 * </pre>
 *
 * <p>The dialer proves first, so a stranger who connects gets nothing against which to try secrets, and reaches no TLS code.
 * Both calls wait as long as the socket's timeout allows, and leave a socket that has failed for the caller to close. They
 * throw {@link ProtocolException} if the other end answers but cannot be agreed with, so that another try is of no use.
 */
public final class SocketHandshake {
    private static final int MAGIC = 0x59504d49;
    private static final int VERSION = 2;
    private static final int NONCE_BYTES = 32;
    private static final int ENCRYPTION_OFFSET = 2 * Integer.BYTES;
    private static final int GREETING_BYTES = ENCRYPTION_OFFSET + Short.BYTES + NONCE_BYTES;

    private final Settings settings;
    private final Secret secret;
    private @Nullable TlsContext context;

    public SocketHandshake(Settings settings, String secret) {
        this.settings = settings;
        this.secret = new Secret(secret.getBytes(UTF_8));
    }

    /** The side that has called {@code connect}. */
    public SecureSocket dial(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        byte[] theirs = readGreeting(socket);
        byte[] ours = greet(socket, dialerNonce(socket));
        socket.getOutputStream()
                .write(ByteBuffer.allocate(GREETING_BYTES + Secret.PROOF_BYTES)
                        .put(ours)
                        .put(secret.dialerProof(ours, theirs))
                        .array());
        if (!readsProof(socket, secret.acceptorProof(ours, theirs))) {
            throw wrongSecret();
        }
        return open(socket, ours, theirs, new ChannelBinding(secret, ours, theirs, true));
    }

    /** The side that has called {@code accept}. */
    public SecureSocket accept(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        byte[] nonce = new byte[NONCE_BYTES];
        new SecureRandom().nextBytes(nonce);
        byte[] ours = greet(socket, nonce);
        socket.getOutputStream().write(ours);
        byte[] theirs = readGreeting(socket);
        if (!readsProof(socket, secret.dialerProof(theirs, ours))) {
            socket.getOutputStream().write(new byte[Secret.PROOF_BYTES]);
            throw wrongSecret();
        }
        socket.getOutputStream().write(secret.acceptorProof(theirs, ours));
        return open(socket, ours, theirs, new ChannelBinding(secret, theirs, ours, false));
    }

    private SecureSocket open(Socket socket, byte[] ours, byte[] theirs, ChannelBinding binding) throws IOException {
        return encryption(ours).agreeWith(encryption(theirs))
                ? TlsStreams.open(socket, context(), binding)
                : new SecureSocket(socket, socket.getInputStream(), socket.getOutputStream());
    }

    private synchronized TlsContext context() {
        if (context == null) {
            context = new TlsContext(settings);
        }
        return context;
    }

    /**
     * Derives the nonce from the secret, which spares the dialer a random generator's slow start. It reveals no more
     * than the proof that the dialer sends anyway.
     */
    private synchronized byte[] dialerNonce(Socket socket) {
        return secret.nonce(0, socket.getLocalPort());
    }

    private byte[] greet(Socket socket, byte[] nonce) {
        return ByteBuffer.allocate(GREETING_BYTES)
                .putInt(MAGIC)
                .putInt(VERSION)
                .putShort(Encryption.of(settings, socket.getInetAddress().isLoopbackAddress()).code)
                .put(nonce)
                .array();
    }

    private static Encryption encryption(byte[] greeting) throws ProtocolException {
        return Encryption.decode(ByteBuffer.wrap(greeting).getShort(ENCRYPTION_OFFSET));
    }

    /** Checks each field as it comes, since another version's greeting may be shorter. */
    private static byte[] readGreeting(Socket socket) throws IOException {
        DataInputStream input = new DataInputStream(socket.getInputStream());
        if (input.readInt() != MAGIC) {
            throw new ProtocolException("something other than Yonder answers");
        }
        int version = input.readInt();
        if (version != VERSION) {
            throw new ProtocolException(
                    "the other end speaks version " + version + " and this library version " + VERSION);
        }
        byte[] greeting = ByteBuffer.allocate(GREETING_BYTES)
                .putInt(MAGIC)
                .putInt(version)
                .array();
        input.readFully(greeting, ENCRYPTION_OFFSET, GREETING_BYTES - ENCRYPTION_OFFSET);
        return greeting;
    }

    private static boolean readsProof(Socket socket, byte[] expected) throws IOException {
        byte[] given = new byte[Secret.PROOF_BYTES];
        new DataInputStream(socket.getInputStream()).readFully(given);
        return MessageDigest.isEqual(expected, given);
    }

    private static ProtocolException wrongSecret() {
        return new ProtocolException("the two ends do not hold the same secret");
    }
}
