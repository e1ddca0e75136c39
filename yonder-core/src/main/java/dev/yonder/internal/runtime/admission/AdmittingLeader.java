package dev.yonder.internal.runtime.admission;

import dev.yonder.data.Codec;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.bootstrap.admission.LeaderConnection;
import dev.yonder.internal.runtime.AdmissionPort;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.runtime.wireup.MergeTerms;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.settings.Setting;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The leader of the admitting side. It takes newcomers from the queue, and relays what the ranks of all groups publish.
 */
final class AdmittingLeader extends GroupLeader {
    private static final int NONCE_DIGITS = 32;

    private final AdmissionPort port;
    private final int least;
    private final int enough;
    private final long silenceNanos;
    private List<LeaderConnection> connections = List.of();

    /** It waits until {@code least} ranks have applied, and takes whole groups until it has {@code enough}. */
    AdmittingLeader(TeamState group, AdmissionPort port, int least, int enough, long patienceNanos) {
        super(group, port.secret(), patienceNanos);
        this.port = port;
        this.least = least;
        this.enough = enough;
        this.silenceNanos = engine.settings().number(Setting.ADMISSION_TIMEOUT);
    }

    @Override
    @Nullable
    MergeTerms negotiate() {
        List<AdmissionQueue.Applicant> applicants = awaitApplicants();
        if (applicants.isEmpty()) {
            return null;
        }
        connections =
                applicants.stream().map(AdmissionQueue.Applicant::connection).toList();
        String nonce = HexFormat.of().formatHex(Secret.newKey()).substring(0, NONCE_DIGITS);
        int veterans = group.members().size();
        int size = veterans
                + applicants.stream().mapToInt(AdmissionQueue.Applicant::ranks).sum();
        int next = veterans;
        for (AdmissionQueue.Applicant applicant : applicants) {
            applicant
                    .connection()
                    .send(MergeTerms.CODEC.encode(new MergeTerms(nonce, size, veterans, next, port.isLoopback())));
            next += applicant.ranks();
        }
        return new MergeTerms(nonce, size, veterans, 0, port.isLoopback());
    }

    private List<AdmissionQueue.Applicant> awaitApplicants() {
        AdmissionQueue admissionQueue = port.admissionQueue();
        String awaited = least + (least == 1 ? " newcomer at " : " newcomers at ") + port.address();
        admissionQueue.watch(alarm);
        try {
            List<AdmissionQueue.Applicant> taken = List.of();
            while (taken.isEmpty()
                    && await(
                            () -> admissionQueue.ranks() >= least || admissionQueue.isClosed(), awaited, nanosLeft())) {
                if (admissionQueue.isClosed()) {
                    throw new YonderException("the entrance at " + port.address() + " is closed");
                }
                taken = admissionQueue.take(least, enough);
            }
            return taken;
        } finally {
            admissionQueue.unwatch(alarm);
        }
    }

    @Override
    @Nullable
    Entries exchange(Entries own) {
        Map<String, String> values = new HashMap<>(own.values());
        for (LeaderConnection connection : connections) {
            Entries theirs = receive(connection, Entries.CODEC, "a newcomer to get ready", silenceNanos);
            if (theirs == null) {
                return null;
            }
            values.putAll(theirs.values());
        }
        Entries all = new Entries(values);
        byte[] message = Entries.CODEC.encode(all);
        connections.forEach(connection -> connection.send(message));
        return all;
    }

    /**
     * Sends the commit, and waits until the newcomers disconnect, which shows that they have it. Closing the port
     * sooner would cut their connections.
     */
    @Override
    void commit() {
        byte[] message = Codec.of(Boolean.class).encode(true);
        connections.forEach(connection -> connection.send(message));
        await(
                () -> connections.stream().allMatch(LeaderConnection::hasEnded),
                "the newcomers to take their places",
                silenceNanos);
    }

    @Override
    void hangUp() {
        connections.forEach(LeaderConnection::close);
        connections = List.of();
    }

    @Override
    String describeDelay() {
        return port.admissionQueue().ranks() + " of " + least + " newcomers had come to " + port.address();
    }
}
