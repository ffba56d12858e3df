package io.embertap.stall;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.graph.Victims;
import io.embertap.capacity.graph.WaitGraph.Need;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Whom to stop to end a deadlock, and how.
 *
 * @param smallest whether no fewer would do
 */
record DeadlockRemedy(List<String> victims, List<String> commands, boolean smallest, String steps) {
    static DeadlockRemedy of(List<Integer> group, Diagnosis diagnosis) {
        Optional<Victims> asThingsAre = Victims.of(group, diagnosis.afterWork);
        Victims victims =
                asThingsAre.or(() -> Victims.of(group, diagnosis.afterIdle)).orElseThrow();

        // They go first, so that they cannot take the room that the victims free.
        List<JoinedApp> stopped = new ArrayList<>(queuedInTheWay(victims, group, diagnosis));
        boolean smallest = victims.smallest() && stopped.isEmpty();
        String steps = "Stop these, and run them again once the others have executors"
                + (stopped.isEmpty()
                        ? ""
                        : ". " + Words.count(stopped.size(), "queued driver")
                                + " would take the freed room, and must go first")
                + (victims.smallest() ? "" : ". Fewer may do")
                + (asThingsAre.isPresent() ? "" : ". Idle apps must give back their room too");
        victims.apps().forEach(app -> stopped.add(diagnosis.apps.get(app)));
        List<String> commands = stopped.stream()
                .map(app -> Remedies.stop(app.watched(), diagnosis.capacity))
                .toList();
        return new DeadlockRemedy(
                stopped.stream().map(JoinedApp::id).toList(),
                commands,
                smallest,
                steps + ":\n" + String.join("\n", commands));
    }

    /** The youngest queued drivers, as many as keep the deadlock from forming again. */
    private static List<JoinedApp> queuedInTheWay(Victims victims, List<Integer> group, Diagnosis diagnosis) {
        // One that waits for other nodes takes nothing from this deadlock.
        BitSet wanted = new BitSet();
        group.forEach(app -> wanted.or(diagnosis.graph.app(app).need().nodes()));
        // Within one queue, the Capacity scheduler serves the oldest app first.
        Capacity.Yarn yarn = diagnosis.capacity.yarn();
        Set<String> queues = group.stream()
                .map(app -> diagnosis.apps.get(app).watched().namespace())
                .collect(Collectors.toSet());
        boolean inOrder = yarn != null && !yarn.fair() && queues.size() == 1;
        List<JoinedApp> queued = diagnosis.apps.stream()
                .filter(app -> app.isQueuedDriver()
                        && !(inOrder && queues.contains(app.watched().namespace()))
                        && diagnosis.builder.need(app).nodes().intersects(wanted))
                .toList();
        List<Need> needs = queued.stream().map(diagnosis.builder::need).toList();
        int tooFew = -1;
        int enough = queued.size();
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (victims.sufficeDespite(needs.subList(middle, needs.size()), group, diagnosis.graph)) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return queued.subList(0, enough);
    }
}
