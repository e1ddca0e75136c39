package dev.yonder.internal.protocol.window.remote;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.internal.channel.BulkSend;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.window.part.Elements;
import dev.yonder.internal.protocol.window.part.Fault;
import dev.yonder.internal.protocol.window.part.Memory;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.Place;
import dev.yonder.internal.protocol.window.part.Site;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies other ranks' frames to this rank's memory in one window, and checks each again. A handler that throws has had
 * its frame refused: a request is told at once, and a write at its origin's next flush. Guarded by the engine lock.
 */
public final class Service {
    /** An atomic waits out its cache miss alone, so the places of this many bytes of stores are first loaded together. */
    private static final int STORE_GROUP_BYTES = 64 * Wire.FURTHER_STORE_BYTES;

    private final Site site;
    private final Memory memory;
    private final Map<Peer, Client> clients = new HashMap<>();

    public Service(Site site, Memory memory) {
        this.site = site;
        this.memory = memory;
    }

    private Client client(Frame frame) {
        return clients.computeIfAbsent(frame.peer(), _ -> new Client());
    }

    void put(Frame frame) {
        long offset = frame.word(1);
        int bytes = frame.payloadBytes();
        memory.find(offset, bytes).put(offset, frame.memory(), frame.payloadOffset(), bytes);
    }

    void store(Frame frame) {
        Op op = Wire.op(frame.word(2));
        DataType type = Wire.type(frame.word(2));
        if (frame.payloadBytes() % Wire.FURTHER_STORE_BYTES != 0) {
            throw frame.malformed("ends within a store");
        }
        store(frame, frame.word(1), op, type, frame.word(3));
        MemorySegment further = frame.memory();
        long end = frame.payloadOffset() + frame.payloadBytes();
        for (long group = frame.payloadOffset(); group < end; group += STORE_GROUP_BYTES) {
            long groupEnd = Math.min(end, group + STORE_GROUP_BYTES);
            for (long at = group; at < groupEnd; at += Wire.FURTHER_STORE_BYTES) {
                memory.prefetch(further.get(JAVA_LONG_UNALIGNED, at));
            }
            for (long at = group; at < groupEnd; at += Wire.FURTHER_STORE_BYTES) {
                store(
                        frame,
                        further.get(JAVA_LONG_UNALIGNED, at),
                        op,
                        type,
                        further.get(JAVA_LONG_UNALIGNED, at + Long.BYTES));
            }
        }
    }

    /** A store that is refused does not take the others of its frame with it. */
    private void store(Frame frame, long offset, @Nullable Op op, DataType type, long bits) {
        try {
            memory.find(offset, type.bytes()).store(offset, op, type, bits);
        } catch (RuntimeException e) {
            refuseWrite(frame, e);
        }
    }

    void signal(Frame frame) {
        signal(frame.peer(), frame.word(1), Objects.requireNonNull(Wire.op(frame.word(2))), frame.word(3));
    }

    private void signal(Peer origin, @Nullable Signal signal) {
        if (signal != null) {
            signal(origin, signal.offset(), signal.op(), signal.operand());
        }
    }

    /** Whoever sees the counter move must see the data, so a signal behind a refused write is dropped. */
    private void signal(Peer origin, long offset, Op op, long operand) {
        Client client = clients.get(origin);
        if (client == null || client.refusal == null) {
            // Partner of the acquire load in a wait.
            VarHandle.releaseFence();
            memory.find(offset, Long.BYTES).store(offset, op, DataType.LONG, operand);
        }
    }

    void fetch(Frame frame) {
        long offset = frame.word(2);
        long code = frame.word(3);
        DataType type = Wire.type(code);
        answer(frame, memory.find(offset, type.bytes()).fetch(offset, Wire.op(code), type, frame.word(4)));
    }

    void compareAndExchange(Frame frame) {
        long offset = frame.word(2);
        DataType type = Wire.type(frame.word(3));
        Part part = memory.find(offset, type.bytes());
        answer(frame, part.compareAndExchange(offset, type, frame.word(5), frame.word(4)));
    }

    void flush(Frame frame) {
        Client client = clients.get(frame.peer());
        RuntimeException refusal = client == null ? null : client.refusal;
        if (client != null && refusal != null) {
            client.refusal = null;
            throw refusal;
        }
        // Partner of the loads by this host's other ranks, which the origin may now tell that the writes are done.
        VarHandle.releaseFence();
        answer(frame, 0);
    }

    void describe(Frame frame) {
        client(frame).describe(frame);
    }

    void piece(Frame frame) {
        long slot = frame.word(4);
        Place place = slot == Wire.NO_SLOT
                ? Place.range(frame.word(2), frame.word(5))
                : Place.of(frame.word(2), client(frame).layout(frame, slot));
        long position = frame.word(6);
        long bytes = frame.word(7);
        Op op = Wire.op(frame.word(3));
        boolean answers = frame.word(1) != Wire.NO_ANSWER;
        boolean carries = op == null ? !answers : op != Op.NO_OP;
        if (bytes > site.engine().largestPayload() || frame.payloadBytes() != (carries ? bytes : 0)) {
            throw frame.malformed("is a piece of " + bytes + " bytes");
        }
        Objects.checkFromIndexSize(position, bytes, place.bytes());
        Elements part = memory.find(place);
        if (answers) {
            fetchPiece(frame, part, place, position, (int) bytes);
        } else if (op == null) {
            part.write(place, position, frame.memory(), frame.payloadOffset(), bytes);
        } else {
            part.update(place, position, bytes, update(frame, op, null, 0));
        }
    }

    private void fetchPiece(Frame frame, Elements part, Place place, long position, int bytes) {
        FrameWriter answer = beginAnswer(frame.peer(), frame.word(1), position, bytes);
        long at = answer.skip(bytes);
        Op op = Wire.op(frame.word(3));
        if (op == null) {
            part.read(place, position, answer.memory(), at, bytes);
        } else {
            part.update(place, position, bytes, update(frame, op, answer.memory(), at));
        }
        signal(frame.peer(), Wire.signal(frame, Wire.PIECE_WORDS));
        answer.end();
    }

    private static Part.Update update(Frame frame, Op op, @Nullable MemorySegment result, long resultOffset) {
        return new Part.Update(
                op, Wire.type(frame.word(3)), frame.memory(), frame.payloadOffset(), result, resultOffset);
    }

    /** Lends the whole range of a bulk put to one of its pieces. */
    Loan place(Frame piece) {
        Part part = memory.find(piece.word(2), piece.word(3));
        Loan.checkWritable(part.memory());
        client(piece).lender = part;
        return part.lend(piece.word(2), piece.word(3));
    }

    void landed(Frame piece, Loan loan) {
        Part lender = Objects.requireNonNull(client(piece).lender);
        client(piece).lender = null;
        lender.takeBack(loan);
        if (!loan.holds()) {
            refuseWrite(piece, lender.gone());
        }
    }

    void getBulk(Frame frame) {
        Peer peer = frame.peer();
        long id = frame.word(1);
        long bytes = frame.word(3);
        Signal signal = Wire.signal(frame, Wire.GET_BULK_WORDS);
        Part part = memory.find(frame.word(2), bytes);
        Loan loan = part.lend(frame.word(2), bytes);
        peer.enqueue(Traffic.BULK, new BulkSend(Traffic.BULK, Wire.DATA_BULK, loan, 0, bytes, 0, site.key(), id) {
            @Override
            public void written() {
                part.takeBack(loan);
                try {
                    if (!loan.holds()) {
                        throw part.gone();
                    }
                    signal(peer, signal);
                    beginAnswer(peer, id, 0, 0).end();
                } catch (RuntimeException e) {
                    refuse(peer, id, e);
                }
            }
        });
    }

    private void answer(Frame request, long value) {
        beginAnswer(request.peer(), request.word(1), value, 0).end();
    }

    private FrameWriter beginAnswer(Peer peer, long id, long value, int payloadBytes) {
        return peer.force(Traffic.CONTROL, Wire.ANSWER, 3, payloadBytes)
                .word(site.key())
                .word(id)
                .word(value);
    }

    void refuse(Peer peer, long id, RuntimeException cause) {
        Fault fault = Fault.of(cause);
        peer.post(Wire.REFUSAL, fault.text(), site.key(), id, fault.kind());
    }

    void refuseWrite(Frame frame, RuntimeException cause) {
        Client client = client(frame);
        if (client.refusal == null) {
            client.refusal = cause;
        }
    }
}
