package dev.yonder.internal.transport.tcp;

import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** A rank in a process of its own, which answers each line of its input with one line. See {@link RankProcess}. */
final class RankProgram {
    private static final long INSPECTION_NANOS = 100_000_000;

    private final List<Node> lanes;
    private final Queue<String> questions = new ConcurrentLinkedQueue<>();
    private String failure = "";

    private RankProgram(int rank) {
        lanes = TcpTransport.openLanes(new Settings(Map.of()), rank, 4, Mesh.SECRET, false).stream()
                .map(Node::new)
                .toList();
    }

    public static void main(String[] arguments) throws IOException {
        RankProgram program = new RankProgram(Integer.parseInt(arguments[0]));
        Thread.ofPlatform().daemon().start(program::serve);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            program.questions.add(line);
        }
    }

    private void serve() {
        long inspected = System.nanoTime();
        while (true) {
            String question = questions.poll();
            if (question != null) {
                System.out.println(answer(question.split(" ", -1)));
            }
            if (System.nanoTime() - inspected > INSPECTION_NANOS) {
                inspected = System.nanoTime();
                lanes.forEach(lane -> lane.transport.inspect(System.nanoTime()));
            }
            if (!step()) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private boolean step() {
        boolean happened = false;
        for (Node lane : lanes) {
            try {
                happened |= lane.step();
            } catch (YonderException e) {
                failure = e.getMessage();
            }
        }
        return happened;
    }

    private Object answer(String[] words) {
        Node lane = lanes.get(Integer.parseInt(words[1]));
        int peer = Integer.parseInt(words[2]);
        switch (words[0]) {
            case "meet" -> lane.addresses.put(peer, words[3]);
            case "send" -> lane.send(peer, Long.parseLong(words[3]));
            default -> {}
        }
        return switch (words[0]) {
            case "address" -> lane.transport.address();
            case "received" -> lane.received(peer);
            case "death" -> lane.deaths.getOrDefault(peer, "");
            default -> failure;
        };
    }
}
