package dev.yonder.cli.bench;

import dev.yonder.Job;
import java.util.ArrayList;
import java.util.List;

/**
 * The program of both ranks: it warms up, and then measures the cases that were asked for.
 *
 * @param names the cases to print; none means all, or with {@code csv} all that are compared with MPI
 */
record Suite(boolean csv, boolean quick, List<String> names) {
    static void main(String[] arguments) {
        Job.run(job -> of(arguments).run(job, Cases.ALL));
    }

    static Suite of(String[] arguments) {
        List<String> names = List.of(arguments).subList(2, arguments.length);
        return new Suite(Boolean.parseBoolean(arguments[0]), Boolean.parseBoolean(arguments[1]), names);
    }

    /** The arguments from which {@link #of} makes this suite again. */
    List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of(Boolean.toString(csv), Boolean.toString(quick)));
        arguments.addAll(names);
        return arguments;
    }

    void run(Job job, List<Case> cases) {
        Fixture fixture = new Fixture(job);
        List<Trial> trials = cases.stream()
                .filter(subject -> subject.role() != Case.Role.EXTRA || isWanted(subject))
                .map(subject -> new Trial(subject, fixture))
                .filter(Trial::worksHere)
                .toList();
        Schedule schedule = new Schedule(job, quick);
        Report report = new Report(job, csv);
        report.heading();
        schedule.warmUp(trials);
        for (Trial trial : trials) {
            if (isWanted(trial.subject())) {
                double nanos = schedule.medianNanos(trial);
                if (csv) {
                    report.row(trial.subject(), nanos);
                } else {
                    report.row(trial.subject(), nanos, schedule.samples(trial));
                }
            }
        }
        report.ending();
    }

    private boolean isWanted(Case subject) {
        return names.isEmpty() ? subject.compared() || !csv : names.contains(subject.name());
    }
}
