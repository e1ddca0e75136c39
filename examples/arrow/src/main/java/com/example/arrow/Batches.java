package com.example.arrow;

import dev.yonder.Team;
import dev.yonder.data.Codec;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * Sends Arrow batches of any schema between ranks. Only the lengths pass through the heap: each buffer goes from the sender's
 * Arrow memory into the receiver's. Both ranks know the schema, and one thread at a time uses a tag.
 */
public final class Batches {
    private static final Codec<Header> HEADER = Codec.of(Header.class);

    private record Column(long values, long nulls) {}

    private record Header(int rows, List<Column> columns, List<Long> bufferBytes, List<Long> variadicBuffers) {}

    private Batches() {}

    /** Waits until the batch may be changed again. */
    public static void send(Team team, int rank, int tag, VectorSchemaRoot rows) {
        try (ArrowRecordBatch batch = new VectorUnloader(rows).getRecordBatch()) {
            Header header = new Header(
                    batch.getLength(),
                    batch.getNodes().stream()
                            .map(node -> new Column(node.getLength(), node.getNullCount()))
                            .toList(),
                    batch.getBuffers().stream().map(ArrowBuf::readableBytes).toList(),
                    batch.getVariadicBufferCounts());
            team.send(rank, tag, header, HEADER);
            batch.getBuffers().forEach(buffer -> team.send(rank, tag, view(buffer)));
        }
    }

    /** Replaces the rows with the next batch from a rank, in memory of the allocator that they were made with. */
    public static void receive(Team team, int rank, int tag, VectorSchemaRoot rows, BufferAllocator allocator) {
        Header header = team.receive(rank, tag, HEADER);
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            for (long bytes : header.bufferBytes()) {
                buffers.add(allocator.buffer(bytes).writerIndex(bytes));
                team.receive(rank, tag, view(buffers.getLast()));
            }
            List<ArrowFieldNode> nodes = header.columns().stream()
                    .map(column -> new ArrowFieldNode(column.values(), column.nulls()))
                    .toList();
            try (ArrowRecordBatch batch = new ArrowRecordBatch(
                    header.rows(),
                    nodes,
                    buffers,
                    NoCompressionCodec.DEFAULT_BODY_COMPRESSION,
                    header.variadicBuffers(),
                    true)) {
                new VectorLoader(rows).load(batch);
            }
        } finally {
            // The vectors have taken references of their own.
            buffers.forEach(ArrowBuf::close);
        }
    }

    @SuppressWarnings("restricted") // The caller holds a reference to the buffer for as long as it uses the view.
    private static MemorySegment view(ArrowBuf buffer) {
        return MemorySegment.ofAddress(buffer.memoryAddress() + buffer.readerIndex())
                .reinterpret(buffer.readableBytes());
    }
}
