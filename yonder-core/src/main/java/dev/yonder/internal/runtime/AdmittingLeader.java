package dev.yonder.internal.runtime;

import dev.yonder.data.Codec;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.lobby.Line;
import dev.yonder.internal.bootstrap.lobby.Lobby;
import dev.yonder.internal.settings.Setting;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leads a job's members: it takes newcomers from the lobby, and passes on what all ranks publish. */
final class AdmittingLeader extends Leader {
    private static final int NONCE_DIGITS = 32;

    private final Door door;
    private final int least;
    private final int enough;
    private final long silenceNanos;
    private List<Line> lines = List.of();

    /** It waits until {@code least} ranks have applied, and takes whole groups until it has {@code enough}. */
    AdmittingLeader(TeamState party, Door door, int least, int enough, long patienceNanos) {
        super(party, door.secret(), patienceNanos);
        this.door = door;
        this.least = least;
        this.enough = enough;
        this.silenceNanos = engine.settings().number(Setting.ADMISSION_TIMEOUT);
    }

    @Override
    @Nullable
    Terms negotiate() {
        List<Lobby.Applicant> applicants = awaitApplicants();
        if (applicants.isEmpty()) {
            return null;
        }
        lines = applicants.stream().map(Lobby.Applicant::line).toList();
        String nonce = HexFormat.of().formatHex(Identity.newSecret()).substring(0, NONCE_DIGITS);
        int veterans = party.members().size();
        int size =
                veterans + applicants.stream().mapToInt(Lobby.Applicant::ranks).sum();
        int next = veterans;
        for (Lobby.Applicant applicant : applicants) {
            applicant.line().send(Terms.CODEC.encode(new Terms(nonce, size, veterans, next, door.isLoopback())));
            next += applicant.ranks();
        }
        return new Terms(nonce, size, veterans, 0, door.isLoopback());
    }

    private List<Lobby.Applicant> awaitApplicants() {
        Lobby lobby = door.lobby();
        String awaited = least + (least == 1 ? " newcomer at " : " newcomers at ") + door.address();
        lobby.watch(alarm);
        try {
            List<Lobby.Applicant> taken = List.of();
            while (taken.isEmpty() && await(() -> lobby.ranks() >= least || lobby.isClosed(), awaited, nanosLeft())) {
                if (lobby.isClosed()) {
                    throw new YonderException("the entrance at " + door.address() + " is closed");
                }
                taken = lobby.take(least, enough);
            }
            return taken;
        } finally {
            lobby.unwatch(alarm);
        }
    }

    @Override
    @Nullable
    Entries exchange(Entries own) {
        Map<String, String> values = new HashMap<>(own.values());
        for (Line line : lines) {
            Entries theirs = receive(line, Entries.CODEC, "a newcomer to get ready", silenceNanos);
            if (theirs == null) {
                return null;
            }
            values.putAll(theirs.values());
        }
        Entries all = new Entries(values);
        byte[] message = Entries.CODEC.encode(all);
        lines.forEach(line -> line.send(message));
        return all;
    }

    /** The newcomers hang up once they have heard. Until then the lines must outlast the door, which may close next. */
    @Override
    void commit() {
        byte[] message = Codec.of(Boolean.class).encode(true);
        lines.forEach(line -> line.send(message));
        await(() -> lines.stream().allMatch(Line::hasEnded), "the newcomers to take their places", silenceNanos);
    }

    @Override
    void hangUp() {
        lines.forEach(Line::close);
        lines = List.of();
    }

    @Override
    String describeDelay() {
        return door.lobby().ranks() + " of " + least + " newcomers had come to " + door.address();
    }
}
