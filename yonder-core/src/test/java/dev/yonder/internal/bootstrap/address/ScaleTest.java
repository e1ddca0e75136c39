package dev.yonder.internal.bootstrap.address;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** 64 processes on TCP. Rank 63 sends to every rank; the others only take part in collectives. */
@Tag("cluster")
class ScaleTest {
    private static final int RANKS = 64;
    private static final int TALKER = RANKS - 1;

    /** Twice the logarithm of the job's size, and a few that every rank has. */
    private static final int FEW = 2 * 6 + 4;

    @Test
    @Timeout(300)
    void connectionsAndLookUpsGrowWithThePeersTalkedTo() throws Exception {
        RendezvousSettings meeting = RendezvousSettings.onLoopback(RANKS)
                .with(Setting.TRANSPORT, "tcp")
                .with(Setting.LONG_WAIT, "5m")
                .with(Setting.START_TIMEOUT, "4m");
        try (Wiretap tap = new Wiretap(meeting.port());
                Members members = new Members()) {
            for (int rank = 0; rank < RANKS; rank++) {
                RendezvousSettings mine = rank == 0 ? meeting : meeting.with(Setting.RENDEZVOUS_ADDRESS, tap.address());
                members.start(List.of(), mine, Long.BYTES, TALKER);
            }
            List<String> outputs = members.outputs(0);
            assertThat(outputs).allMatch(output -> output.startsWith("sum 2080 sockets "));
            List<Integer> sockets = outputs.stream()
                    .map(output -> Integer.valueOf(output.replaceFirst(".* ", "")))
                    .toList();
            List<Integer> lookUps = tap.recordings().stream()
                    .map(wire -> wire.split("cmd=get .*-card-0", -1).length - 1)
                    .sorted()
                    .toList();
            System.out.println("sockets by rank: " + sockets + "\nlook-ups of ranks 1 to 63, sorted: " + lookUps);
            assertThat(sockets.subList(1, TALKER)).allMatch(count -> count <= FEW);
            assertThat(sockets.get(TALKER)).isGreaterThanOrEqualTo(RANKS - 1);
            // Only the end that dials looks the other up, and either end of the talker's connections may be first.
            assertThat(lookUps).hasSize(RANKS - 1);
            assertThat(lookUps.stream().mapToInt(Integer::intValue).sum()).isBetween(RANKS - 2, RANKS * FEW);
            assertThat(lookUps.subList(0, RANKS - 2)).allMatch(count -> count <= FEW);
        }
    }
}
