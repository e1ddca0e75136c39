// An infection among people who wander over a square whose edges wrap around. Each rank holds the people of some rows,
// and mails those who walk out of them to their new rank. The result is the same on any number of ranks.
//
//     ./yonder run -n 4 examples/Epidemic.java 100000 100

import dev.yonder.Job;
import dev.yonder.Mailbox;
import dev.yonder.data.Codec;
import dev.yonder.data.Op;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

final class Epidemic {
    static final int DAYS_ILL = 10;
    static final double CONTAGION = 0.4;
    static final Codec<Person> PEOPLE = Codec.of(Person.class);

    sealed interface Health {}

    record Susceptible() implements Health {}

    record Ill(int daysLeft) implements Health {}

    record Recovered() implements Health {}

    record Cell(int x, int y) {}

    record Person(int id, Cell cell, Health health) {}

    void main(String[] arguments) {
        Job.run(job -> {
            if (!String.join(" ", arguments).matches("[1-9]\\d{0,8} \\d{1,9}")) {
                job.abort(2, "usage: Epidemic.java PEOPLE DAYS, with whole numbers and at least one person");
            }
            int population = Integer.parseInt(arguments[0]);
            int days = Integer.parseInt(arguments[1]);
            int side = (int) Math.ceil(Math.sqrt(population));
            List<Person> people = new ArrayList<>();
            for (int id = 0; id < population; id++) {
                if (ownerOf(id / side, side, job) == job.rank()) {
                    Health health = id % 997 == 0 ? new Ill(DAYS_ILL) : new Susceptible();
                    people.add(new Person(id, new Cell(id % side, id / side), health));
                }
            }
            try (Mailbox mailbox = Mailbox.open(job)) {
                for (int day = 1; day <= days; day++) {
                    people = liveOneDay(job, mailbox, people, side, day);
                    if (day % 10 == 0 || day == days) {
                        report(job, people, day);
                    }
                }
            }
        });
    }

    List<Person> liveOneDay(Job job, Mailbox mailbox, List<Person> people, int side, int day) {
        Set<Cell> infectious = new HashSet<>();
        people.stream().filter(person -> person.health instanceof Ill).forEach(ill -> infectious.add(ill.cell));
        List<Person> here = new ArrayList<>();
        for (Person person : people) {
            // A person's luck depends on the person and the day, and not on the rank.
            SplittableRandom luck = new SplittableRandom((long) day << 32 | person.id);
            Health health = switch (person.health) {
                case Susceptible _
                when infectious.contains(person.cell) && luck.nextDouble() < CONTAGION -> new Ill(DAYS_ILL);
                case Ill(int daysLeft) -> daysLeft > 1 ? new Ill(daysLeft - 1) : new Recovered();
                default -> person.health;
            };
            Cell cell = new Cell(
                    Math.floorMod(person.cell.x + luck.nextInt(-1, 2), side),
                    Math.floorMod(person.cell.y + luck.nextInt(-1, 2), side));
            Person moved = new Person(person.id, cell, health);
            int owner = ownerOf(cell.y, side, job);
            if (owner == job.rank()) {
                here.add(moved);
            } else {
                mailbox.send(owner, moved, PEOPLE);
            }
        }
        mailbox.exchange(PEOPLE, (_, arrival) -> here.add(arrival));
        return here;
    }

    int ownerOf(int row, int side, Job job) {
        return (int) ((long) row * job.size() / side);
    }

    void report(Job job, List<Person> people, int day) {
        long[] counts = new long[3];
        for (Person person : people) {
            counts[person.health instanceof Susceptible ? 0 : person.health instanceof Ill ? 1 : 2]++;
        }
        job.reduce(0, Op.SUM, counts);
        if (job.rank() == 0) {
            IO.println("day " + day + ": " + counts[0] + " susceptible, " + counts[1] + " ill, " + counts[2]
                    + " recovered");
        }
    }
}
