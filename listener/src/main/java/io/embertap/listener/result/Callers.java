package io.embertap.listener.result;

import java.util.regex.Pattern;

/**
 * Tells what a plan is being made for. Spark's cache, RAPIDS' subqueries and its Delta writer take the conversion to
 * rows off the top of their plans again, and under a tap they would not find it.
 */
final class Callers {
    private static final Pattern ACTION = Pattern.compile("org\\.apache\\.spark\\.sql\\.(?:(?:classic\\.)?Dataset"
            + "|execution\\.adaptive\\.AdaptiveSparkPlanExec|connect\\..*|hive\\.thriftserver\\..*)");
    private static final Pattern ON_THE_WAY = Pattern.compile("(?:java|scala|io\\.embertap\\.listener)\\..*"
            + "|org\\.apache\\.spark\\.(?!.*(?:\\.delta\\.|\\.rapids\\.|InMemoryRelation|CacheManager)).*");

    private Callers() {}

    /** Whether the plan's rows go to whoever asked for the query. */
    static boolean planAnAction() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (ACTION.matcher(frame.getClassName()).matches()) {
                return true;
            } else if (!ON_THE_WAY.matcher(frame.getClassName()).matches()
                    || frame.getMethodName().equals("prepareExecutedPlan")) {
                return false;
            }
        }
        return false;
    }
}
