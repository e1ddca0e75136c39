package dev.yonder.internal.security;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChannelBindingTest {
    @Test
    void aProofFitsOneSecretOneRoleOnePairOfGreetingsAndOneSession() throws ProtocolException {
        Secret secret = new Secret(new byte[] {1});
        byte[] dialer = {2};
        byte[] acceptor = {3};
        byte[] session = {4};
        byte[] other = {5};
        ChannelBinding accepting = new ChannelBinding(secret, dialer, acceptor, false);
        ChannelBinding dialing = new ChannelBinding(secret, dialer, acceptor, true);
        accepting.verify(dialing.ourProof(session), session);
        for (byte[] proof : List.of(
                accepting.ourProof(session),
                dialing.ourProof(other),
                new ChannelBinding(new Secret(other), dialer, acceptor, true).ourProof(session),
                new ChannelBinding(secret, other, acceptor, true).ourProof(session),
                new ChannelBinding(secret, dialer, other, true).ourProof(session))) {
            assertThatThrownBy(() -> accepting.verify(proof, session)).isInstanceOf(ProtocolException.class);
        }
    }
}
