package dev.yonder.internal.transport.sim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;

/** The lanes with something to do, sorted by rank, so that a choice does not depend on the order in which they came. */
final class BusyLanes {
    private static final Comparator<Lane> BY_RECEIVER = Comparator.comparingInt(lane -> lane.to);

    private final List<Integer> senders = new ArrayList<>();
    private final List<List<Lane>> lanesBySender = new ArrayList<>();

    void addSender() {
        lanesBySender.add(new ArrayList<>());
    }

    boolean isEmpty() {
        return senders.isEmpty();
    }

    /** Adds or removes a lane that has changed. */
    void update(Lane lane) {
        List<Lane> lanes = lanesBySender.get(lane.from);
        setMember(lanes, lane, BY_RECEIVER, lane.isBusy());
        setMember(senders, lane.from, Comparator.naturalOrder(), !lanes.isEmpty());
    }

    Lane choose(RandomGenerator random) {
        List<Lane> lanes = lanesBySender.get(senders.get(random.nextInt(senders.size())));
        return lanes.get(random.nextInt(lanes.size()));
    }

    private static <T> void setMember(List<T> sorted, T element, Comparator<T> order, boolean member) {
        int index = Collections.binarySearch(sorted, element, order);
        if (member && index < 0) {
            sorted.add(-index - 1, element);
        } else if (!member && index >= 0) {
            sorted.remove(index);
        }
    }
}
