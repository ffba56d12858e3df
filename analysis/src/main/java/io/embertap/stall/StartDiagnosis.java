package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.AppShape;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.capacity.graph.Room;
import io.embertap.capacity.graph.WaitGraph;
import io.embertap.capacity.graph.WaitGraph.Need;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what keeps a driver from starting. Waiting a turn behind working apps, or behind a deadlock, gives nothing. */
final class StartDiagnosis {
    private final Diagnosis diagnosis;
    private final Capacity capacity;
    private final ClusterHistory history;
    private final Room emptyCluster;

    record Obstructed(StartObstacle obstacle, List<JoinedApp> holders, String remedy) {}

    StartDiagnosis(Diagnosis diagnosis, ClusterHistory history) {
        this.diagnosis = diagnosis;
        this.history = history;
        capacity = diagnosis.capacity;
        emptyCluster = diagnosis.emptyRoom;
    }

    Optional<Obstructed> of(int index) {
        JoinedApp app = diagnosis.apps.get(index);
        WatchedApp.Request request = app.request();
        return switch (request.state()) {
            case GATED, SCALING_UP, PREEMPTING -> Optional.empty();
            case STARTING -> by(StartObstacle.START_FAILURE);
            case GROUP_PENDING ->
                capacity.total(Capacity.Node::usable, Capacity.ANY_NODE).covers(request.amounts())
                        ? heldByScheduler()
                        : by(StartObstacle.GROUP_TOO_BIG);
            default -> byRoom(index, diagnosis.builder.need(app));
        };
    }

    private Optional<Obstructed> byRoom(int index, Need need) {
        JoinedApp app = diagnosis.apps.get(index);
        if (need.nodes().isEmpty()) {
            return by(StartObstacle.NO_ELIGIBLE_NODE);
        } else if (emptyCluster.firstNode(need) < 0) {
            return by(StartObstacle.TOO_BIG);
        } else if (!emptyCluster.passesQuotas(need)) {
            String widen = YarnFixes.widen(app.watched(), diagnosis.fullQuotas(need, emptyCluster), capacity);
            return Optional.of(
                    new Obstructed(StartObstacle.QUOTA, List.of(), widen + " Or lower spark.driver.memory."));
        } else if (!diagnosis.deadlocks.groups().isEmpty()) {
            return Optional.empty();
        } else if (diagnosis.currentRoom.fits(need)) {
            return despiteRoom(app, need);
        } else if (diagnosis.afterWork.admits(need)) {
            return Optional.empty();
        }
        boolean idle = diagnosis.afterIdle.admits(need);
        return by(idle ? StartObstacle.IDLE_HOLDER : StartObstacle.BLOCKED, diagnosis.holders(index, need, idle));
    }

    private Optional<Obstructed> despiteRoom(JoinedApp app, Need need) {
        return switch (app.request().state()) {
            case MASTERS_SHARE, USERS_SHARE -> shareTooLow(app, need).or(() -> idleInLimit(app));
            case APP_LIMIT -> idleInLimit(app);
            case IN_BATCH_QUEUE -> heldByScheduler();
            default ->
                switch (capacity.manager()) {
                    case KUBERNETES -> by(StartObstacle.REFUSED);
                    // A standalone master places every driver that fits, up to spark.deploy.maxDrivers.
                    case STANDALONE -> idleInLimit(app);
                    default -> Optional.empty();
                };
        };
    }

    /** A share is too low only if the app could work now, and a higher one would not let a deadlock form. */
    private Optional<Obstructed> shareTooLow(JoinedApp app, Need need) {
        String queue = app.watched().namespace();
        Amounts master = app.request().amounts();
        Amounts executor = history.seen.stream()
                .filter(kind -> kind.queue().equals(queue))
                .map(kind -> kind.shape().executor())
                .findFirst()
                .orElse(master);
        List<JoinedApp> running = running(other -> other.watched().namespace().equals(queue));
        Room room = new Room(diagnosis.graph, none -> false);
        if (!running.isEmpty()
                && !(room.take(need)
                        && room.fits(diagnosis.builder.need(app, executor, Capacity.ANY_NODE))
                        && running.size() + 1
                                < Margins.fewest(AppShape.of(master, executor), queue, capacity)
                                        .orElse(Integer.MAX_VALUE))) {
            return Optional.empty();
        }
        Amounts own = running.stream()
                .filter(other -> Objects.equals(user(other), user(app)))
                .map(other -> other.watched().held(WatchedApp.Holding::driver))
                .reduce(Amounts.NONE, Amounts::plus);
        String remedy = capacity.driverLimits().stream()
                .filter(limit -> limit.namespace().equals(queue))
                .flatMap(limit -> Stream.ofNullable(limit.share()))
                .findFirst()
                .map(share -> YarnFixes.raiseShare(
                        queue,
                        Math.max(
                                master.plus(share.used()).shareOf(share.ofQueue()),
                                master.plus(own.min(share.used())).shareOf(share.ofUser())),
                        capacity))
                .orElse(StartObstacle.MASTERS_SHARE.remedy);
        return Optional.of(new Obstructed(StartObstacle.MASTERS_SHARE, List.of(), remedy));
    }

    /** A limit on apps may be that of a parent queue or a user, so work anywhere may free a place in it. */
    private Optional<Obstructed> idleInLimit(JoinedApp app) {
        boolean ownQueue = app.request().state() != WatchedApp.Wait.APP_LIMIT;
        List<JoinedApp> running = running(other ->
                !ownQueue || other.watched().namespace().equals(app.watched().namespace()));
        return running.stream().anyMatch(StartDiagnosis::willEnd)
                ? Optional.empty()
                : by(
                        StartObstacle.APP_LIMIT,
                        running.stream().limit(Holders.MAX_NAMED).toList());
    }

    private Optional<Obstructed> heldByScheduler() {
        return running(StartDiagnosis::willEnd).isEmpty() ? by(StartObstacle.HELD_BY_SCHEDULER) : Optional.empty();
    }

    private List<JoinedApp> running(Predicate<JoinedApp> which) {
        return diagnosis.apps.stream()
                .filter(JoinedApp::holdsRoom)
                .filter(which)
                .toList();
    }

    private static boolean willEnd(JoinedApp app) {
        return app.role() == WaitGraph.Role.RELEASING || app.role() == WaitGraph.Role.WAITING;
    }

    private static @Nullable String user(JoinedApp app) {
        WatchedApp.Yarn yarn = app.watched().yarn();
        return yarn == null ? null : yarn.user();
    }

    private static Optional<Obstructed> by(StartObstacle obstacle) {
        return by(obstacle, List.of());
    }

    private static Optional<Obstructed> by(StartObstacle obstacle, List<JoinedApp> holders) {
        return Optional.of(new Obstructed(obstacle, holders, obstacle.remedy));
    }
}
