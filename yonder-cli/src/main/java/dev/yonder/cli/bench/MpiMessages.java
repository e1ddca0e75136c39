package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.BATCH;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The cases of MPI's messages and collectives. */
final class MpiMessages {
    private static final int DATA = 0;
    private static final int ANSWER = 1;

    private MpiMessages() {}

    static final class Barrier extends MpiLoop {
        Barrier(Fixture fixture, int bytes) {
            super(fixture, bytes, 0);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                MPI.COMM_WORLD.barrier();
            }
        }
    }

    static final class AllReduce extends MpiLoop {
        AllReduce(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        void reset() {
            source.putDouble(0, fixture.job().rank() + 1);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                MPI.COMM_WORLD.allReduce(source, sink, 1, MPI.DOUBLE, MPI.SUM);
            }
        }

        @Override
        boolean isRight(long steps) {
            return sink.getDouble(0) == 3;
        }
    }

    static final class PingPong extends MpiLoop {
        PingPong(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        void steps(int steps) throws MPIException {
            int peer = fixture.peer();
            for (int i = 0; i < steps; i++) {
                if (peer == 1) {
                    MPI.COMM_WORLD.send(source, bytes, MPI.BYTE, peer, DATA);
                }
                MPI.COMM_WORLD.recv(sink, bytes, MPI.BYTE, peer, DATA);
                if (peer == 0) {
                    MPI.COMM_WORLD.send(source, bytes, MPI.BYTE, peer, DATA);
                }
            }
        }
    }

    static final class Stream extends MpiLoop {
        private final ByteBuffer[] slots = new ByteBuffer[BATCH];
        private final Request[] requests = new Request[BATCH];

        Stream(Fixture fixture, int bytes) {
            super(fixture, bytes, fixture.isOrigin() ? 0 : BATCH * bytes);
            Arrays.setAll(slots, slot -> fixture.isOrigin() ? source : MPI.slice(sink, slot * bytes));
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                if (fixture.isOrigin()) {
                    sendBatch();
                } else {
                    receiveBatch();
                }
            }
        }

        private void sendBatch() throws MPIException {
            for (int i = 0; i < BATCH; i++) {
                requests[i] = MPI.COMM_WORLD.iSend(slots[i], bytes, MPI.BYTE, 1, DATA);
            }
            Request.waitAll(requests);
            MPI.COMM_WORLD.recv(sink, 0, MPI.BYTE, 1, ANSWER);
        }

        private void receiveBatch() throws MPIException {
            for (int i = 0; i < BATCH; i++) {
                requests[i] = MPI.COMM_WORLD.iRecv(slots[i], bytes, MPI.BYTE, 0, DATA);
            }
            Request.waitAll(requests);
            MPI.COMM_WORLD.send(source, 0, MPI.BYTE, 0, ANSWER);
        }
    }
}
