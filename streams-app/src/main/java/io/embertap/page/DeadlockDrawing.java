package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.capacity.Amounts;
import io.embertap.finding.DeadlockEvidence;
import io.embertap.finding.DeadlockEvidence.Place;
import io.embertap.finding.DeadlockEvidence.Reported;
import io.embertap.finding.DeadlockEvidence.Size;
import io.embertap.finding.DeadlockEvidence.Waiter;
import io.embertap.finding.DeadlockEvidence.Watched;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who holds what, and who waits for it: the apps in one column, and the nodes or quotas in another.
 *
 * @param omitted how many more apps and places there are
 */
public record DeadlockDrawing(List<Box> apps, List<Box> places, List<Arrow> arrows, int omitted) {
    /** The height of a row in pixels, which the style sheet has too. */
    private static final int ROW = 132;

    private static final int MAX_ROWS = 6;
    private static final int APART = 9;
    /** How much of a name fits a box on a phone. */
    private static final int SURELY_SHOWN = 10;

    private static final String UNKNOWN = "an unknown amount";

    public record Box(String name, String first, String second, boolean victim, String fullName) {
        Box(String name, String first, String second, boolean victim) {
            this(name, first, second, victim, name);
        }
    }

    /** From an app at one height to a place at another. */
    public record Arrow(int appY, int placeY, boolean holds) {}

    public int height() {
        return ROW * Math.max(apps.size(), places.size());
    }

    static DeadlockDrawing of(String cluster, DeadlockEvidence evidence, List<String> victims) {
        boolean byQuota = evidence.quotas() != null && !evidence.quotas().isEmpty();
        List<Place> known = requireNonNullElse(byQuota ? evidence.quotas() : evidence.nodes(), List.of());
        List<Waiter> apps = evidence.apps().stream()
                .sorted(Comparator.comparing(app -> !victims.contains(app.appId())))
                .limit(MAX_ROWS)
                .toList();
        List<Place> places = known.stream()
                .sorted(Comparator.comparing(place -> apps.stream().noneMatch(app -> holds(app, place))))
                .limit(MAX_ROWS)
                .toList();
        int placeRows = Math.max(1, places.size());
        int rows = Math.max(apps.size(), placeRows);
        List<Arrow> arrows = new ArrayList<>();
        for (int app = 0; app < apps.size(); app++) {
            for (int place = 0; place < placeRows; place++) {
                int appY = middle(app, apps.size(), rows);
                // Each app meets a place at a height of its own.
                int placeY = middle(place, placeRows, rows) + (2 * app + 1 - apps.size()) * (ROW / 3) / apps.size();
                if (places.isEmpty() || holds(apps.get(app), places.get(place))) {
                    arrows.add(new Arrow(appY - APART, placeY - APART, true));
                }
                arrows.add(new Arrow(appY + APART, placeY + APART, false));
            }
        }
        return new DeadlockDrawing(
                toldApart(apps.stream().map(app -> app(app, apps, victims)).toList()),
                places.isEmpty()
                        ? List.of(new Box("Cluster " + cluster, "Its free room is not known", "", false))
                        : toldApart(places.stream()
                                .map(place -> place(place, byQuota))
                                .toList()),
                arrows,
                evidence.apps().size() - apps.size() + known.size() - places.size());
    }

    private static int middle(int index, int count, int rows) {
        return (rows - count) * ROW / 2 + index * ROW + ROW / 2;
    }

    private static boolean holds(Waiter app, Place place) {
        return place.name().startsWith(requireNonNullElse(app.queue(), "") + "/")
                || (app instanceof Watched watched && watched.holdsOn().contains(place.name()));
    }

    /** A box cuts off the end of a long name, which is where those of one job differ. So a start that they share goes first. */
    private static List<Box> toldApart(List<Box> boxes) {
        return boxes.stream()
                .map(box -> {
                    int shared = boxes.stream()
                            .filter(other -> !other.name.equals(box.name))
                            .mapToInt(other -> Arrays.mismatch(box.name.toCharArray(), other.name.toCharArray()))
                            .max()
                            .orElse(0);
                    int from = shared < SURELY_SHOWN ? 0 : box.name.offsetByCodePoints(shared, -3);
                    return new Box(
                            from == 0 ? box.name : "…" + box.name.substring(from),
                            box.first,
                            box.second,
                            box.victim,
                            box.name);
                })
                .toList();
    }

    private static Box app(Waiter app, List<Waiter> all, List<String> victims) {
        boolean namesake = all.stream()
                        .filter(other -> Objects.equals(other.name(), app.name()))
                        .count()
                > 1;
        return new Box(
                app.name() == null ? app.appId() : app.name() + (namesake ? " " + app.appId() : ""),
                "Holds "
                        + (app instanceof Watched watched
                                ? amounts(watched.holds())
                                : amounts(((Reported) app).driverHolds())),
                "Needs "
                        + (app instanceof Watched watched
                                ? amounts(watched.needs())
                                : amounts(((Reported) app).executorNeeds())),
                victims.contains(app.appId()));
    }

    private static Box place(Place place, boolean quota) {
        return new Box(
                (quota ? "Quota " : "Node ") + place.name(),
                "Has " + amounts(place.size()),
                "Free " + amounts(place.free()),
                false);
    }

    private static String amounts(@Nullable Map<String, String> quantities) {
        return joined(requireNonNullElse(quantities, Map.<String, String>of()).entrySet().stream()
                .map(amount -> amount.getValue()
                        + switch (amount.getKey()) {
                            case Amounts.CPU -> " CPU";
                            case Amounts.MEMORY -> "";
                            default -> " " + amount.getKey();
                        }));
    }

    private static String amounts(@Nullable Size size) {
        return size == null
                ? UNKNOWN
                : joined(Stream.of(
                        size.cores() == null ? "" : plain(size.cores()) + " CPU",
                        size.heapBytes() == null ? "" : Words.bytes(size.heapBytes()),
                        size.gpus() == null || size.gpus() == 0 ? "" : plain(size.gpus()) + " GPU"));
    }

    private static String plain(double number) {
        return String.valueOf(number).replaceFirst("\\.0$", "");
    }

    /** A number stays on the line of its unit. */
    private static String joined(Stream<String> amounts) {
        String known = amounts.filter(amount -> !amount.isEmpty())
                .map(amount -> amount.replace(' ', '\u00a0'))
                .collect(Collectors.joining(", "));
        return known.isEmpty() ? UNKNOWN : known;
    }
}
