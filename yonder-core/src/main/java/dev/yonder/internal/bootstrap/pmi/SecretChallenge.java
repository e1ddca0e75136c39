package dev.yonder.internal.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * How a rank and Yonder's launcher prove to each other that they hold the secret, without sending it.
 *
 * <pre>
 * launcher   magic (4)   version (4)   challenge (8)
 * rank       rank (4)    challenge (8) proof (32)
 * launcher   proof (32), or zeros if the rank's was wrong
 * </pre>
 *
 * A proof is the SHA-256 of the prover's role, the rank, both challenges and the secret. All but the secret have fixed
 * lengths, so the hash cannot be extended; {@code javax.crypto} would add a tenth of a second to every start.
 */
public final class SecretChallenge {
    private static final int MAGIC = 0x59504d49;
    private static final int VERSION = 1;
    private static final int PROOF_BYTES = 32;
    private static final byte RANK = 'r';
    private static final byte LAUNCHER = 'l';
    private static final byte JOB = 'j';

    private final String secret;

    public SecretChallenge(String secret) {
        this.secret = secret;
    }

    /** The launcher's side. Returns the rank that the other end has proved itself to be, or throws. */
    public int admit(Socket socket, long challenge) throws IOException {
        send(socket, ByteBuffer.allocate(16).putInt(MAGIC).putInt(VERSION).putLong(challenge));
        DataInputStream input = new DataInputStream(socket.getInputStream());
        int rank = input.readInt();
        long counter = input.readLong();
        try {
            verify(input, proof(RANK, rank, challenge, counter));
        } catch (ProtocolException wrongSecret) {
            socket.getOutputStream().write(new byte[PROOF_BYTES]);
            throw wrongSecret;
        }
        socket.getOutputStream().write(proof(LAUNCHER, rank, challenge, counter));
        return rank;
    }

    /** The rank's side. Throws {@link ProtocolException} if the other end answers, but not as its launcher. */
    public void enter(Socket socket, int rank) throws IOException {
        DataInputStream input = new DataInputStream(socket.getInputStream());
        if (input.readInt() != MAGIC) {
            throw new ProtocolException("something other than Yonder answers");
        }
        int version = input.readInt();
        if (version != VERSION) {
            throw new ProtocolException(
                    "the other end speaks version " + version + " and this library version " + VERSION);
        }
        long challenge = input.readLong();
        // The rank's challenge need not be random. It only has to differ from its earlier ones, so that a recorded
        // proof cannot be replayed.
        long counter = System.nanoTime();
        ByteBuffer answer = ByteBuffer.allocate(12 + PROOF_BYTES).putInt(rank).putLong(counter);
        send(socket, answer.put(proof(RANK, rank, challenge, counter)));
        verify(input, proof(LAUNCHER, rank, challenge, counter));
    }

    /**
     * Derives a job's secret from this one and a salt. The result reveals nothing about this secret or about a proof.
     */
    public byte[] derive(byte[] salt) {
        return hash(ByteBuffer.allocate(1 + salt.length).put(JOB).put(salt).array());
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each caller allocates its buffer.
    private static void send(Socket socket, ByteBuffer bytes) throws IOException {
        socket.setTcpNoDelay(true);
        socket.getOutputStream().write(bytes.array());
    }

    private static void verify(DataInputStream input, byte[] expected) throws IOException {
        byte[] given = new byte[PROOF_BYTES];
        input.readFully(given);
        if (!MessageDigest.isEqual(expected, given)) {
            throw new ProtocolException("the two ends do not hold the same secret");
        }
    }

    private byte[] proof(byte role, int rank, long challenge, long counter) {
        ByteBuffer facts = ByteBuffer.allocate(21).put(role).putInt(rank);
        return hash(facts.putLong(challenge).putLong(counter).array());
    }

    private byte[] hash(byte[] facts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(facts);
            return digest.digest(secret.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
