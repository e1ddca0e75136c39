package dev.yonder.internal.runtime.wireup;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** What all ranks of a job have in common, as rank 0 tells it: a number, a secret, and the settings that must agree. */
public final class JobIdentity {
    private static final List<Setting> COMMON_NUMBERS = List.of(
            Setting.TRANSPORT,
            Setting.HOSTS,
            Setting.EAGER_BYTES,
            Setting.FLOW_POLICY,
            Setting.FLOW_PEER_BYTES,
            Setting.TLS);

    /** The identity of a job that has nothing to agree on, because it has one rank or is simulated. */
    public static final JobIdentity NONE = new JobIdentity(0, new byte[0]);

    private final long jobId;
    private final byte[] secret;

    private JobIdentity(long jobId, byte[] secret) {
        this.jobId = jobId;
        this.secret = secret;
    }

    /**
     * Collective. A secret is made only for a job that uses a network, since a secure random generator is slow to
     * start.
     */
    static JobIdentity agree(Bootstrap bootstrap, Settings settings, boolean needsSecret) {
        if (bootstrap.rank() == 0) {
            StringBuilder text = new StringBuilder()
                    .append(Frame.VERSION)
                    .append('\n')
                    .append(ThreadLocalRandom.current().nextLong())
                    .append('\n')
                    .append(needsSecret ? HexFormat.of().formatHex(Secret.newKey()) : "");
            for (Setting setting : COMMON_NUMBERS) {
                text.append('\n').append(settings.text(setting));
            }
            bootstrap.put("job", text.toString());
        }
        bootstrap.fence();
        List<String> fields = bootstrap.get(0, "job").lines().toList();
        if (Integer.parseInt(fields.get(0)) != Frame.VERSION) {
            throw new YonderException("rank 0 speaks version " + fields.get(0) + " of Yonder's frames and rank "
                    + bootstrap.rank() + " version " + Frame.VERSION + "; give every rank the same release");
        }
        for (int i = 0; i < COMMON_NUMBERS.size(); i++) {
            Setting setting = COMMON_NUMBERS.get(i);
            if (setting.parse(fields.get(3 + i)) != settings.number(setting)) {
                throw new IllegalArgumentException("rank " + bootstrap.rank() + " has " + settings.describe(setting)
                        + " and rank 0 has " + fields.get(3 + i) + "; this setting must be the same on every rank");
            }
        }
        byte[] published = HexFormat.of().parseHex(fields.get(2));
        return new JobIdentity(
                Long.parseLong(fields.get(1)), published.length == 0 ? published : bootstrap.secretFrom(published));
    }

    public long jobId() {
        return jobId;
    }

    /** Empty if the job has no network, and so no secret. */
    public String secretDigits() {
        return HexFormat.of().formatHex(secret);
    }

    byte[] secret() {
        if (secret.length == 0) {
            throw new YonderException(
                    "this rank cannot use shared memory, but rank 0 expects all to; set yonder.transport=tcp");
        }
        return secret.clone();
    }
}
