package io.embertap.page;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.OperatorDetail;
import io.embertap.finding.Words;
import io.embertap.profile.PlanTree;
import io.embertap.profile.QueryTitle;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.abego.treelayout.NodeExtentProvider;
import org.abego.treelayout.TreeLayout;
import org.abego.treelayout.util.DefaultConfiguration;
import org.abego.treelayout.util.DefaultTreeForTreeLayout;
import org.abego.treelayout.util.FixedNodeExtentProvider;

/** A plan as a tree of boxes, with the result at the top. In a large one, the cheap branches are folded. */
public final class PlanDrawing {
    public static final int BOX_WIDTH = 196;
    public static final int BOX_HEIGHT = 70;

    private static final int GAP_BETWEEN_LEVELS = 18;
    private static final int GAP_BETWEEN_BOXES = 14;
    private static final int MARGIN = 4;
    private static final int MAX_UNFOLDED = 36;
    private static final int LINE_LENGTH = 29;

    public final List<Box> boxes = new ArrayList<>();
    public final List<Edge> edges = new ArrayList<>();
    public final int width;
    public final int height;
    /** How many operators are in folded boxes. */
    public int folded;

    private final List<OperatorDetail> plan;
    private final List<List<Integer>> children = new ArrayList<>();
    private final long[] timeBelow;
    private final int[] countBelow;
    private final Set<Integer> unfolded;
    private final long mostMs;
    private final DefaultTreeForTreeLayout<Part> tree;

    /**
     * One box.
     *
     * @param id that of its operator, or -1 if it is folded
     * @param barWidth its time against that of the costliest
     */
    public record Box(int id, int x, int y, List<String> lines, String tooltip, int barWidth, String tone) {}

    /** Its path is in SVG's words. */
    public record Edge(String path, boolean costliest) {}

    /** An operator, or the branches that are folded beneath it. */
    private record Part(int id, List<Integer> branches) {}

    /** The plan must not be empty. */
    public PlanDrawing(List<OperatorDetail> plan, boolean whole) {
        this.plan = plan;
        timeBelow = new long[plan.size()];
        countBelow = new int[plan.size()];
        plan.forEach(operator -> children.add(new ArrayList<>()));
        for (int id = plan.size() - 1; id >= 0; id--) {
            timeBelow[id] += plan.get(id).costMs();
            countBelow[id] += isDrawn(id) ? 1 : 0;
            Integer parent = plan.get(id).parentId();
            if (parent != null) {
                timeBelow[parent] += timeBelow[id];
                countBelow[parent] += countBelow[id];
                children.get(parent).addAll(0, isDrawn(id) ? List.of(id) : children.get(id));
            }
        }
        mostMs = plan.stream().mapToLong(OperatorDetail::costMs).max().orElse(0);
        // No branch outweighs its parent, so the heaviest hang together.
        unfolded = IntStream.range(0, plan.size())
                .boxed()
                .filter(this::isDrawn)
                .sorted(Comparator.comparingLong(id -> -timeBelow[id]))
                .limit(whole ? plan.size() : MAX_UNFOLDED)
                .collect(Collectors.toCollection(HashSet::new));
        plan.stream()
                .max(Comparator.comparingLong(OperatorDetail::costMs))
                .ifPresent(costliest -> Stream.iterate(
                                (Integer) costliest.id(),
                                Objects::nonNull,
                                id -> plan.get(id).parentId())
                        .forEach(unfolded::add));
        tree = new DefaultTreeForTreeLayout<>(new Part(0, List.of()));
        grow(tree.getRoot());
        NodeExtentProvider<Part> sizes = new FixedNodeExtentProvider<>(BOX_WIDTH, BOX_HEIGHT);
        TreeLayout<Part> layout =
                new TreeLayout<>(tree, sizes, new DefaultConfiguration<>(GAP_BETWEEN_LEVELS, GAP_BETWEEN_BOXES));
        width = (int) layout.getBounds().getWidth() + 2 * MARGIN;
        height = (int) layout.getBounds().getHeight() + 2 * MARGIN;
        draw(tree.getRoot(), layout.getNodeBounds());
    }

    private boolean isDrawn(int id) {
        return id == 0
                || plan.get(id).costMs() > 0
                || !PlanTree.passesRowsOn(plan.get(id).name());
    }

    private boolean onPath(Part part) {
        return part.branches.isEmpty() && plan.get(part.id).onCostliestPath() != null;
    }

    private void grow(Part parent) {
        Map<Boolean, List<Integer>> shown = children.get(parent.id).stream()
                .collect(Collectors.partitioningBy(
                        id -> unfolded.contains(id) || plan.get(id).onCostliestPath() != null));
        List<Integer> rest = requireNonNull(shown.get(false));
        boolean folds = rest.stream().mapToInt(id -> countBelow[id]).sum() > 1;
        for (int id : folds ? requireNonNull(shown.get(true)) : children.get(parent.id)) {
            Part child = new Part(id, List.of());
            tree.addChild(parent, child);
            grow(child);
        }
        if (folds) {
            tree.addChild(parent, new Part(parent.id, rest));
        }
    }

    private void draw(Part part, Map<Part, Rectangle2D.Double> places) {
        Rectangle2D.Double place = requireNonNull(places.get(part));
        int x = (int) place.x + MARGIN;
        int y = (int) place.y + MARGIN;
        boxes.add(part.branches.isEmpty() ? operator(plan.get(part.id), x, y) : branches(part.branches, x, y));
        for (Part child : tree.getChildren(part)) {
            int childX = (int) requireNonNull(places.get(child)).x + MARGIN;
            edges.add(new Edge(
                    "M" + (x + BOX_WIDTH / 2) + " " + (y + BOX_HEIGHT) + "v" + GAP_BETWEEN_LEVELS / 2 + "H"
                            + (childX + BOX_WIDTH / 2) + "v" + GAP_BETWEEN_LEVELS / 2,
                    onPath(child)));
            draw(child, places);
        }
    }

    private Box operator(OperatorDetail operator, int x, int y) {
        String figures = joined(
                operator.timeMs() == null ? "" : QueryPage.time(operator),
                operator.rows() == null ? "" : PageFormat.brief(operator.rows()) + " rows");
        String sizes = joined(
                operator.bytes() == null ? "" : Words.bytes(operator.bytes()),
                requireNonNullElse(operator.spillBytes(), 0L) == 0
                        ? ""
                        : Words.bytes(requireNonNull(operator.spillBytes())) + " spilled");
        List<String> lines = Stream.of(operator.name(), QueryTitle.shortPath(operator.subject()), figures, sizes)
                .filter(line -> !line.isEmpty())
                .map(line -> SafeText.line(line, LINE_LENGTH))
                .toList();
        return new Box(
                operator.id(),
                x,
                y,
                lines,
                joined(
                        operator.name(),
                        SafeText.line(operator.subject(), 200),
                        figures,
                        sizes,
                        QueryPage.stages(operator)),
                bar(operator.costMs()),
                mostMs > 0 && operator.costMs() == mostMs
                        ? "costliest"
                        : operator.onCostliestPath() != null ? "on-path" : "");
    }

    private Box branches(List<Integer> tops, int x, int y) {
        int count = tops.stream().mapToInt(id -> countBelow[id]).sum();
        long timeMs = tops.stream().mapToLong(id -> timeBelow[id]).sum();
        folded += count;
        List<String> lines =
                List.of(count + " more operators", timeMs == 0 ? "" : PageFormat.duration(timeMs) + " in all");
        return new Box(-1, x, y, lines, joined(lines.toArray(String[]::new)), bar(timeMs), "folded");
    }

    private int bar(long timeMs) {
        return (int) (BOX_WIDTH * Math.min(1, (double) timeMs / Math.max(1, mostMs)));
    }

    private static String joined(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(" · "));
    }
}
