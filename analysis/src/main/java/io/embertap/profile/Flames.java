package io.embertap.profile;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flame graphs that a run keeps. Their stacks are in rows of their own. */
public final class Flames {
    public static final String DRIVER = "driver";

    /** The one that was last added to comes last. */
    public List<Graph> graphs = new ArrayList<>();

    /**
     * One graph.
     *
     * @param name the stage's id, or {@link #DRIVER}
     * @param hottest the frame that most samples were in, not counting what it calls
     * @param pythonSamples those in which the task only waited for a Python worker
     */
    public record Graph(String name, long samples, @Nullable String hottest, long hottestSamples, long pythonSamples) {}
}
