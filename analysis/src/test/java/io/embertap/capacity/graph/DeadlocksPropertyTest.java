package io.embertap.capacity.graph;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.capacity.graph.WaitGraph.App;
import io.embertap.capacity.graph.WaitGraph.Claim;
import io.embertap.capacity.graph.WaitGraph.Need;
import io.embertap.capacity.graph.WaitGraph.Role;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares the solver with a search of every order and every subset, which shares no code with it. Sets are bit masks. */
class DeadlocksPropertyTest {
    private static final int RESOURCES = 3;

    @Test
    void agreesWithBruteForceOnRandomClusters() {
        int deadlocked = 0;
        int withSeveralVictims = 0;
        for (int seed = 0; seed < 30_000; seed++) {
            WaitGraph graph = randomCluster(new SplittableRandom(seed));
            int waiters = mask(graph, Role.WAITING);
            int leaving = mask(graph, Role.RELEASING) | mask(graph, Role.IDLE);
            int stuck = waiters & ~canEverRun(graph, leaving);
            int involved = subsets(stuck)
                    .filter(set -> blockEachOther(graph, set, leaving))
                    .reduce(0, (all, set) -> all | set);

            Reduction reduced = new Reduction(graph, true);
            Deadlocks found = Deadlocks.in(reduced);

            List<Integer> members =
                    found.groups().stream().flatMap(List::stream).toList();
            assertThat(members.isEmpty()).as("seed %d", seed).isEqualTo(involved == 0);
            assertThat(mask(members) | mask(found.behind())).as("seed %d", seed).isEqualTo(involved);
            List<Integer> victims = new ArrayList<>();
            found.groups()
                    .forEach(group -> victims.addAll(
                            Victims.of(group, reduced).orElseThrow().apps()));
            IntPredicate freesTheRest = removed -> (involved & ~removed & ~canEverRun(graph, leaving | removed)) == 0;
            int fewest = subsets(involved)
                    .filter(freesTheRest)
                    .map(Integer::bitCount)
                    .min()
                    .orElseThrow();
            long cheapest = subsets(involved)
                    .filter(set -> Integer.bitCount(set) == fewest)
                    .filter(freesTheRest)
                    .mapToLong(set -> cost(graph, set))
                    .min()
                    .orElseThrow();
            assertThat(freesTheRest.test(mask(victims))).as("seed %d", seed).isTrue();
            assertThat(victims).as("seed %d", seed).hasSize(fewest);
            assertThat(cost(graph, mask(victims))).as("seed %d", seed).isEqualTo(cheapest);
            deadlocked += members.isEmpty() ? 0 : 1;
            withSeveralVictims += fewest > 1 ? 1 : 0;
        }
        assertThat(deadlocked).isBetween(1000, 29_000);
        assertThat(withSeveralVictims).isGreaterThan(100);
    }

    @Test
    void aLargeDeadlockGetsEnoughVictimsButNoClaimThatTheyAreFewest() {
        BitSet nodes = new BitSet();
        nodes.set(0, 20);
        List<App> apps = IntStream.range(0, 200)
                .mapToObj(app -> new App(
                        Role.WAITING,
                        List.of(new Claim(app % 20, new long[] {1})),
                        new Need(new long[] {6}, nodes, new int[0]),
                        app))
                .toList();
        WaitGraph graph = new WaitGraph(new long[20][1], apps);
        Reduction reduced = new Reduction(graph, true);

        Victims victims =
                Victims.of(Deadlocks.in(reduced).groups().get(0), reduced).orElseThrow();

        assertThat(victims.apps()).hasSize(6);
        assertThat(victims.smallest()).isFalse();
        victims.apps().forEach(reduced::remove);
        assertThat(IntStream.range(0, 200).filter(reduced::isStuck)).isEmpty();
    }

    private static WaitGraph randomCluster(SplittableRandom random) {
        int nodes = random.nextInt(1, 4);
        int quotas = random.nextInt(3);
        long[][] free = new long[nodes + quotas][];
        Arrays.setAll(free, place -> new long[] {random.nextInt(2), random.nextInt(1, 5), random.nextInt(2)});
        List<App> apps = new ArrayList<>();
        for (int app = random.nextInt(2, 8); app > 0; app--) {
            Role role = random.nextInt(6) > 0
                    ? Role.WAITING
                    : List.of(Role.values()).get(random.nextInt(4));
            int[] quota = quotas > 0 && random.nextBoolean() ? new int[] {nodes + random.nextInt(quotas)} : new int[0];
            List<Claim> claims = new ArrayList<>();
            for (int pod = random.nextInt(8) == 0 ? random.nextInt(3) : 1; pod > 0; pod--) {
                long[] size = {random.nextInt(1, 3), random.nextInt(3), random.nextInt(4) / 3};
                claims.add(new Claim(random.nextInt(nodes), size));
                Arrays.stream(quota).forEach(place -> claims.add(new Claim(place, size)));
            }
            BitSet eligible = IntStream.range(0, nodes)
                    .filter(node -> random.nextInt(6) > 0)
                    .collect(BitSet::new, BitSet::set, BitSet::or);
            Need need = new Need(
                    new long[] {random.nextInt(2, 5), random.nextInt(4), random.nextInt(5) / 4}, eligible, quota);
            apps.add(new App(role, claims, role == Role.WAITING ? need : Need.NOTHING, random.nextInt(100)));
        }
        return new WaitGraph(free, apps);
    }

    private static boolean blockEachOther(WaitGraph graph, int set, int leaving) {
        return Integer.bitCount(set) >= 2
                && members(set).allMatch(app -> (canEverRun(graph, leaving | (set & ~(1 << app))) & (1 << app)) != 0);
    }

    /** The waiters that run in at least one order. */
    private static int canEverRun(WaitGraph graph, int gone) {
        int ran = 0;
        Set<Integer> seen = new HashSet<>();
        Deque<Integer> states = new ArrayDeque<>(List.of(gone));
        while (!states.isEmpty()) {
            int state = states.pop();
            for (int app : members(mask(graph, Role.WAITING) & ~state).toArray()) {
                Need need = graph.app(app).need();
                IntPredicate hasRoom = place -> IntStream.range(0, RESOURCES)
                        .allMatch(resource -> need.amounts()[resource] <= free(graph, state, place, resource));
                if (need.nodes().stream().anyMatch(hasRoom)
                        && Arrays.stream(need.quotas()).allMatch(hasRoom)) {
                    ran |= 1 << app;
                    if (seen.add(state | (1 << app))) {
                        states.push(state | (1 << app));
                    }
                }
            }
        }
        return ran;
    }

    private static long free(WaitGraph graph, int gone, int place, int resource) {
        long free = graph.free()[place][resource];
        for (int app = 0; app < graph.apps().size(); app++) {
            for (Claim claim : graph.app(app).claims()) {
                free += (gone & (1 << app)) != 0 && claim.place() == place ? claim.amounts()[resource] : 0;
            }
        }
        return free;
    }

    private static long cost(WaitGraph graph, int set) {
        return members(set).mapToLong(app -> graph.app(app).cost()).sum();
    }

    private static IntStream subsets(int set) {
        return IntStream.rangeClosed(0, set).filter(subset -> (subset & ~set) == 0);
    }

    private static IntStream members(int set) {
        return IntStream.range(0, 8).filter(app -> (set & (1 << app)) != 0);
    }

    private static int mask(WaitGraph graph, Role role) {
        int mask = 0;
        for (int app = 0; app < graph.apps().size(); app++) {
            mask |= graph.app(app).role() == role ? 1 << app : 0;
        }
        return mask;
    }

    private static int mask(Collection<Integer> apps) {
        return apps.stream().mapToInt(app -> 1 << app).sum();
    }
}
