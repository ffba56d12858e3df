package io.embertap.protocol;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Folds stacks in bounded memory. Past its size it keeps the widest frames, and counts the rest as {@link #TRIMMED}
 * under their caller, so that the width of every frame that stays is not reduced.
 */
public final class StackTree {
    public static final String TRIMMED = "[trimmed]";
    public static final int MAX_DEPTH = 256;

    /** With names of the greatest length, this many still fit in one record. */
    public static final int KEPT_FRAMES = 1500;

    private static final int MAX_NAME_LENGTH = 160;
    private static final int TRIM_AT = 3 * KEPT_FRAMES;

    /** What would break a line of folded stacks. */
    private static final Pattern SEPARATORS = Pattern.compile("[;\\p{Z}\\p{Cc}]");

    private final Node root = new Node("");
    private int size;

    /** Adds one sample, outermost frame first. */
    public void add(List<String> stack) {
        Node node = root;
        for (String frame : stack.subList(0, Math.min(stack.size(), MAX_DEPTH))) {
            node = child(node, frame);
        }
        node.own++;
        trimIfLarge();
    }

    public void add(StackSamples tree) {
        if (tree.names.length != tree.depths.length || tree.samples.length != tree.depths.length) {
            throw new IllegalArgumentException("a tree of stacks has arrays of different lengths");
        }
        List<Node> path = new ArrayList<>();
        path.add(root);
        for (int i = 0; i < tree.depths.length; i++) {
            int depth = tree.depths[i];
            if (depth < 0 || depth >= path.size() || depth > MAX_DEPTH || tree.samples[i] < 0 || i > TRIM_AT) {
                throw new IllegalArgumentException("a tree of stacks is malformed or too large");
            }
            Node node = child(path.get(depth), tree.frames.get(tree.names[i]));
            node.own += tree.samples[i];
            path.subList(depth + 1, path.size()).clear();
            path.add(node);
        }
        trimIfLarge();
    }

    public StackSamples pack(@Nullable Integer stageId) {
        trim();
        StackSamples tree = new StackSamples();
        tree.stageId = stageId;
        tree.depths = new int[size];
        tree.names = new int[size];
        tree.samples = new long[size];
        Map<String, Integer> names = new LinkedHashMap<>();
        pack(root, 0, 0, tree, names);
        tree.frames.addAll(names.keySet());
        return tree;
    }

    /** Returns the next free index. */
    private static int pack(Node parent, int depth, int first, StackSamples tree, Map<String, Integer> names) {
        int index = first;
        parent.children.sort(Comparator.comparing(node -> node.name));
        for (Node node : parent.children) {
            names.putIfAbsent(node.name, names.size());
            tree.depths[index] = depth;
            tree.names[index] = names.getOrDefault(node.name, 0);
            tree.samples[index] = node.own;
            index = pack(node, depth + 1, index + 1, tree, names);
        }
        return index;
    }

    /** One line for each stack, as flame graph tools read them: its frames with semicolons between, and its count. */
    public static String folded(StackSamples tree) {
        StringBuilder lines = new StringBuilder();
        String[] path = new String[MAX_DEPTH + 1];
        for (int i = 0; i < tree.depths.length; i++) {
            path[tree.depths[i]] = tree.frames.get(tree.names[i]);
            if (tree.samples[i] > 0) {
                lines.append(String.join(";", Arrays.asList(path).subList(0, tree.depths[i] + 1)))
                        .append(' ')
                        .append(tree.samples[i])
                        .append('\n');
            }
        }
        return lines.toString();
    }

    private Node child(Node parent, String frame) {
        for (Node child : parent.children) {
            if (child.name.equals(frame)) {
                return child;
            }
        }
        String name = SEPARATORS.matcher(Strings.clip(frame, MAX_NAME_LENGTH)).replaceAll("_");
        if (!name.equals(frame)) {
            return child(parent, name);
        }
        Node added = new Node(name);
        parent.children.add(added);
        size++;
        return added;
    }

    private void trimIfLarge() {
        if (size > TRIM_AT) {
            trim();
        }
    }

    private void trim() {
        if (size <= KEPT_FRAMES) {
            return;
        }
        weigh(root);
        PriorityQueue<Node> widest = new PriorityQueue<>(Comparator.comparingLong(node -> -node.width));
        widest.addAll(root.children);
        for (int kept = 0; kept < KEPT_FRAMES && !widest.isEmpty(); ) {
            Node node = widest.remove();
            if (!node.name.equals(TRIMMED)) {
                node.kept = true;
                kept++;
                widest.addAll(node.children);
            }
        }
        size = 0;
        cut(root);
    }

    private static long weigh(Node node) {
        node.kept = false;
        node.width = node.own;
        for (Node child : node.children) {
            node.width += weigh(child);
        }
        return node.width;
    }

    private void cut(Node node) {
        long lost = 0;
        for (Node child : node.children) {
            lost += child.kept ? 0 : child.width;
        }
        node.children.removeIf(child -> !child.kept);
        size += node.children.size();
        node.children.forEach(this::cut);
        if (lost > 0) {
            child(node, TRIMMED).own = lost;
        }
    }

    private static final class Node {
        final String name;
        final List<Node> children = new ArrayList<>(1);
        long own;

        // These hold only during a trim.
        long width;
        boolean kept;

        Node(String name) {
            this.name = name;
        }
    }
}
