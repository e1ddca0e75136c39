package dev.yonder.internal.runtime;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.channel.Directory;
import dev.yonder.internal.channel.Standstill;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The addresses that ranks publish: one card each, with a line "NAME ADDRESS" for every lane of every transport. A card is
 * looked up when its rank is first needed, or at once in a small job whose look-ups would end with rank 0.
 * Guarded by the engine lock.
 */
final class Cards implements Directory.Addresses {
    private static final String KEY = "card";

    private final Bootstrap bootstrap;
    private final Map<Integer, String> cards = new HashMap<>();

    Cards(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    /** Collective. */
    void publish(List<Transport> transports, Settings settings) {
        StringBuilder card = new StringBuilder();
        for (Transport transport : transports) {
            card.append(transport.name())
                    .append(' ')
                    .append(transport.address())
                    .append('\n');
        }
        bootstrap.put(KEY, card.toString());
        bootstrap.fence();
        if (bootstrap.isServedByRankZero() && bootstrap.size() <= settings.number(Setting.RENDEZVOUS_PREFETCH)) {
            for (int rank = 0; rank < bootstrap.size(); rank++) {
                cards.put(rank, bootstrap.get(rank, KEY));
            }
        }
    }

    private String server() {
        return bootstrap.isServedByRankZero() ? "rank 0" : "the launcher";
    }

    private String lookUp(int rank, Standstill standstill) {
        try (var _ = standstill.begin(
                () -> server() + " to tell the address of rank " + rank,
                () -> bootstrap.isServedByRankZero() ? 0 : Wait.NOBODY)) {
            return bootstrap.get(rank, KEY);
        } catch (PeerFailedException e) {
            throw new PeerFailedException(
                    e.rank(),
                    e.getMessage() + "; for a job that outlives rank 0, set " + Setting.RENDEZVOUS_PREFETCH.key() + "="
                            + bootstrap.size());
        }
    }

    @Override
    public @Nullable String of(int rank, String transport, int lane, Standstill standstill) {
        String card = cards.get(rank);
        if (card == null) {
            card = lookUp(rank, standstill);
            cards.put(rank, card);
        }
        int passed = 0;
        for (String line : card.split("\n", -1)) {
            if (line.startsWith(transport.concat(" ")) && passed++ == lane) {
                return line.substring(transport.length() + 1);
            }
        }
        return null;
    }
}
