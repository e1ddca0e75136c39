package dev.yonder.internal.bootstrap.address;

import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.bootstrap.admission.LeaderConnection;
import dev.yonder.internal.bootstrap.pmi.Pipe;
import dev.yonder.internal.bootstrap.pmi.PmiLine;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import dev.yonder.internal.platform.ServiceThread;
import dev.yonder.internal.platform.ThreadSet;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * The newcomers' end of a leader connection. Its thread dials the job's address until a member answers, and then reads
 * the member's messages.
 */
public final class AdmissionRequest extends StreamLeaderConnection {
    private final RendezvousAddress rendezvous;
    private final RendezvousDialer dialer;
    private final int ranks;
    private final Thread thread = new ServiceThread("yonder-lobby-call", this::run);
    private volatile boolean answered;

    private AdmissionRequest(RendezvousAddress rendezvous, String secret, Settings settings, int ranks) {
        this.rendezvous = rendezvous;
        this.dialer = new RendezvousDialer(rendezvous, secret, settings);
        this.ranks = ranks;
    }

    /** Starts a request to admit a group of this many ranks. */
    public static LeaderConnection send(
            RendezvousAddress rendezvous, String secret, Settings settings, int ranks, ThreadSet threads) {
        AdmissionRequest request = new AdmissionRequest(rendezvous, secret, settings, ranks);
        threads.add(request.thread).start();
        return request;
    }

    private void run() {
        try {
            PmiStream stream = dialer.callUntilAnswered(this::apply);
            answered = true;
            readAll(stream);
        } catch (RuntimeException refused) {
            ended(refused instanceof WaitTimeoutException ? null : refused);
        } catch (InterruptedException closed) {
            ended(null);
        }
    }

    private PmiStream apply(Pipe pipe) throws IOException {
        PmiStream stream = new PmiStream(pipe);
        try {
            attach(stream);
            stream.write(PmiLine.of("apply").with("ranks", ranks));
            PmiLine reply = stream.read();
            if (reply == null) {
                throw new IOException("it hung up");
            }
            if (!reply.command().equals("lobby") || reply.number("version") != VERSION) {
                throw new ProtocolException("the job at " + rendezvous.address() + " runs another release of Yonder");
            }
            return stream;
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    @Override
    public String describe() {
        return answered ? super.describe() : "no member has answered; tried " + dialer.faults();
    }

    @Override
    public synchronized void close() {
        super.close();
        thread.interrupt();
    }
}
