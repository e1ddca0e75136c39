package dev.yonder.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.stream.ByteStream;
import dev.yonder.internal.transport.stream.StreamLinks;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A full link can find room between any two writes of one round of progress. */
class StalledLinkTest {
    private static final int TYPE = 250;

    private long writesToRefuse = Long.MAX_VALUE;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void controlFramesLeaveWheneverTheLinkFindsRoom(int refusedWrites) {
        List<Throwable> failures = new ArrayList<>();
        Settings settings = new Settings(Map.of());
        Transport transport = transport();
        Engine engine = new Engine(settings, 0, 2, true, List.of(transport), (_, _, _) -> "", failures::add);
        transport.start(engine.directory().viewFor(transport));
        Peer peer = engine.peer(1);
        while (!peer.isBackedUp()) {
            peer.post(TYPE, 0);
        }
        int moreThanItsCredit = settings.integer(Setting.FLOW_PEER_BYTES);
        peer.enqueue(Traffic.TAGGED, to -> to.begin(Traffic.TAGGED, TYPE, 0, moreThanItsCredit) != null);

        writesToRefuse = refusedWrites;
        for (int round = 0; round < 10; round++) {
            engine.run(engine::progress);
        }

        assertThat(peer.isBackedUp()).isFalse();
        assertThat(peer.hasUnsent()).isFalse();
        assertThat(failures).isEmpty();
        engine.pool().close();
    }

    private Transport transport() {
        ByteStream stream = stub(ByteStream.class, (_, arguments) -> writesToRefuse-- > 0 ? 0L : arguments[2]);
        Link[] link = new Link[1];
        return stub(Transport.class, (method, arguments) -> switch (method) {
            case "name" -> "stalled";
            case "reaches", "equals" -> true;
            case "poll" -> false;
            case "start" -> {
                link[0] = StreamLinks.over(stream, 1, (Peers) arguments[0]);
                yield link[0];
            }
            case "link" -> link[0];
            default -> null;
        });
    }

    private static <T> T stub(Class<T> type, BiFunction<String, Object[], Object> answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> answer.apply(method.getName(), arguments)));
    }
}
