package dev.yonder.mpi.comm;

import dev.yonder.Entrance;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Session;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Where a process admits others, with the secret that they must hold. Its name is therefore as private as a password. */
public record Port(String address, String secret) {
    private static final String SCHEME = "yonder://";
    private static final int SECRET_BYTES = 16;

    /** A port at which this process listens. */
    public record Open(Port port, Entrance entrance) {}

    /** Listens at a free port of a name of this host, or on loopback only if none is given. */
    public static Open open(@Nullable String host) {
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        String secret = HexFormat.of().formatHex(random);
        Entrance entrance = Entrance.open(Session.current().job(), (host == null ? "localhost" : host) + ":0", secret);
        return new Open(new Port(entrance.address(), secret), entrance);
    }

    public static Port parse(@Nullable String name) {
        int slash = name == null ? -1 : name.lastIndexOf('/');
        if (name == null || !name.strip().startsWith(SCHEME) || slash < name.indexOf(SCHEME) + SCHEME.length()) {
            throw new Misuse(ErrorClass.PORT, "that is not the name of a port, as openPort gives it");
        }
        return new Port(
                name.substring(name.indexOf(SCHEME) + SCHEME.length(), slash),
                name.substring(slash + 1).strip());
    }

    public String name() {
        return SCHEME + address + "/" + secret;
    }

    @Override
    public String toString() {
        return "the port at " + address;
    }
}
