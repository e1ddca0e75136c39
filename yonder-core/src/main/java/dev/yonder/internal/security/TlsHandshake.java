package dev.yonder.internal.security;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One end's TLS handshake and {@link ChannelBinding}, as steps from bytes to bytes. It touches no socket, so that its slow
 * steps can run on any thread, one at a time.
 */
public final class TlsHandshake {
    /**
     * What a step has led to.
     *
     * @param output for the other end; after a failure, the alert that tells it why
     * @param engine once the other end is authenticated, the engine for the data
     * @param unread what has arrived beyond the handshake
     */
    public record Step(
            ByteBuffer output,
            @Nullable SSLEngine engine,
            ByteBuffer unread,
            @Nullable Throwable failure) {}

    private final TlsContext context;
    private final ChannelBinding binding;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private ByteBuffer input = ByteBuffer.allocate(0);
    private @Nullable SSLEngine engine;
    private byte @Nullable [] keyingMaterial;

    public TlsHandshake(TlsContext context, ChannelBinding binding) {
        this.context = context;
        this.binding = binding;
    }

    /** Goes as far as the bytes so far allow, and never throws. The first step needs no bytes. */
    public Step step(byte[] arrived) {
        try {
            output.reset();
            input = ByteBuffer.allocate(input.remaining() + arrived.length)
                    .put(input)
                    .put(arrived)
                    .flip();
            if (engine == null) {
                engine = context.engine(binding.dials());
                engine.beginHandshake();
            }
            boolean complete = negotiate(engine) && exchangeProofs(engine);
            return new Step(ByteBuffer.wrap(output.toByteArray()), complete ? engine : null, input, null);
        } catch (IOException | RuntimeException | Error e) {
            return new Step(alert(), null, input, e);
        }
    }

    private boolean negotiate(SSLEngine engine) throws SSLException {
        while (true) {
            HandshakeStatus status = engine.getHandshakeStatus();
            if (status == HandshakeStatus.NEED_TASK) {
                engine.getDelegatedTask().run();
            } else if (status == HandshakeStatus.NEED_WRAP) {
                requireOpen(wrap(engine, ByteBuffer.allocate(0)));
            } else if (status == HandshakeStatus.NOT_HANDSHAKING) {
                return true;
            } else if (unwrap(engine) == null) {
                return false;
            }
        }
    }

    /** Each proof is a record of its own, so that none of the data behind it is decrypted here. */
    private boolean exchangeProofs(SSLEngine engine) throws IOException {
        if (keyingMaterial == null) {
            keyingMaterial = TlsContext.keyingMaterial(engine.getSession());
            ByteBuffer proof = ByteBuffer.wrap(binding.ourProof(keyingMaterial));
            while (proof.hasRemaining()) {
                requireOpen(wrap(engine, proof));
            }
        }
        for (byte[] data = unwrap(engine); data != null; data = unwrap(engine)) {
            if (data.length > 0) {
                binding.verify(data, keyingMaterial);
                return true;
            }
        }
        return false;
    }

    private SSLEngineResult wrap(SSLEngine engine, ByteBuffer data) throws SSLException {
        byte[] record = new byte[engine.getSession().getPacketBufferSize()];
        SSLEngineResult result = engine.wrap(data, ByteBuffer.wrap(record));
        output.write(record, 0, result.bytesProduced());
        return result;
    }

    /** Gives the data in the next record, or null if that has not arrived whole. */
    private byte @Nullable [] unwrap(SSLEngine engine) throws SSLException {
        ByteBuffer data = ByteBuffer.allocate(
                Math.max(input.remaining(), engine.getSession().getApplicationBufferSize()));
        SSLEngineResult result = engine.unwrap(input, data);
        if (result.getStatus() == Status.BUFFER_UNDERFLOW) {
            return null;
        }
        requireOpen(result);
        byte[] bytes = new byte[data.flip().remaining()];
        data.get(bytes);
        return bytes;
    }

    /** Throws unless the engine has done what it was asked to. */
    public static void requireOpen(SSLEngineResult result) throws SSLException {
        if (result.getStatus() != Status.OK) {
            throw new SSLException("TLS stopped with the status " + result.getStatus());
        }
    }

    private ByteBuffer alert() {
        try {
            while (engine != null && wrap(engine, ByteBuffer.allocate(0)).bytesProduced() > 0) {
                // An engine that has failed gives up what it had queued, and then its alert.
            }
            return ByteBuffer.wrap(output.toByteArray());
        } catch (SSLException | RuntimeException | Error e) {
            // The other end learns of the failure when the connection closes.
            return ByteBuffer.allocate(0);
        }
    }
}
