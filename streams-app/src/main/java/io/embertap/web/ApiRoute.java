package io.embertap.web;

import io.embertap.api.AppDetail;
import io.embertap.api.ClusterDetail;
import io.embertap.api.Costs;
import io.embertap.api.Lists;
import io.embertap.api.QueryDetail;
import io.embertap.api.WorkloadDetail;
import io.embertap.compare.RunComparison;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.finding.Words;
import io.embertap.fleet.RunOrder;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import io.embertap.protocol.Strings;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;

/** The routes of the API. Their parameters are checked, and the API is described, from these declarations. */
enum ApiRoute {
    APPS(
            "/apps",
            "Runs in brief",
            Lists.Apps.class,
            Parameter.CLUSTER,
            Parameter.oneOf("state", "Only runs in this state", RunProfile.State.values()),
            Parameter.oneOf("outcome", "Only runs that ended so", RunOutcome.values()),
            Parameter.text("workload", "Only the runs of this workload, by its name"),
            Parameter.LABEL,
            Parameter.text("launchId", "Only the runs of this launch by embertap run"),
            Parameter.oneOf("sort", "The greatest comes first. By default, start", RunOrder.values()),
            Parameter.LIMIT,
            Parameter.CURSOR),
    APP("/apps/{id}", "One run in full, by its run id, or by an app id for its latest run", AppDetail.class),
    QUERY("/apps/{id}/queries/{sqlId}", "One query with its plans, jobs and stages", QueryDetail.class),
    FLAME("/apps/{id}/flames/{name}", "The folded stacks of a stage, by its id, or of the driver", String.class),
    FINDINGS(
            "/findings",
            "Findings: the firing ones, then the resolved",
            Lists.Findings.class,
            Parameter.CLUSTER,
            Parameter.oneOf("state", "Only findings in this state", Finding.State.values()),
            Parameter.text("type", "Only findings of this type"),
            Parameter.oneOf("severity", "Only findings of this severity", Severity.values()),
            Parameter.LABEL,
            Parameter.LIMIT,
            Parameter.CURSOR),
    FINDING("/findings/{id}", "One finding", Finding.class),
    WORKLOADS(
            "/workloads",
            "Workloads, the costliest of the last 30 days first",
            Lists.WorkloadList.class,
            Parameter.CLUSTER,
            Parameter.LABEL,
            Parameter.LIMIT,
            Parameter.CURSOR),
    WORKLOAD("/workloads/{id}", "One workload with its runs and trend, by its id or its name", WorkloadDetail.class),
    TUNING(
            "/tuning",
            "The settings for a workload's next run. Up to 20 workloads that match are given",
            Lists.TuningList.class,
            Parameter.text("workload", "Its id or its name"),
            Parameter.text("launchId", "Also those whose latest launch by embertap run was of the same program"),
            Parameter.CLUSTER,
            Parameter.text("scope", "Only this namespace or queue")),
    CLUSTERS("/clusters", "The watched clusters", Lists.Clusters.class),
    CLUSTER(
            "/clusters/{name}",
            "Who holds and who waits in one watched cluster, and how near a deadlock is",
            ClusterDetail.class),
    COSTS(
            "/costs",
            "What was held, used and wasted",
            Costs.class,
            Parameter.BY,
            Parameter.FROM,
            Parameter.TO,
            Parameter.CLUSTER,
            Parameter.LABEL,
            Parameter.LIMIT),
    COSTS_CSV(
            "/costs.csv",
            "Every line of the costs, as CSV",
            String.class,
            Parameter.BY,
            Parameter.FROM,
            Parameter.TO,
            Parameter.CLUSTER,
            Parameter.LABEL),
    COMPARE(
            "/compare",
            "How run b differs from run a",
            RunComparison.class,
            Parameter.text("a", "A run id or an app id. By default, the usual run of b's workload"),
            Parameter.text("b", "A run id or an app id. It must be given")),
    OPENAPI("/openapi.json", "This description", Object.class);

    final String path;
    final String summary;
    /** A string stands for text that is not JSON. */
    final Class<?> answer;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<Parameter> parameters;

    ApiRoute(String path, String summary, Class<?> answer, Parameter... parameters) {
        this.path = "/api/v1" + path;
        this.summary = summary;
        this.answer = answer;
        this.parameters = List.of(parameters);
    }

    /** A parameter of a request's query. Its schema is in JSON Schema's words. */
    record Parameter(String name, String meaning, Map<String, Object> schema) {
        static final int MAX_LIMIT = 1000;
        static final int DEFAULT_LIMIT = 100;

        static final Parameter CLUSTER = text("cluster", "Only this cluster");
        static final Parameter LABEL = new Parameter(
                "label",
                "Only what has this label, as name=value. It may be repeated",
                Map.of("type", "array", "items", Map.of("type", "string")));
        static final Parameter LIMIT = new Parameter(
                "limit",
                "The most items to give",
                Map.of("type", "integer", "minimum", 1, "maximum", MAX_LIMIT, "default", DEFAULT_LIMIT));
        static final Parameter CURSOR = text("cursor", "The nextCursor of the page before");
        static final Parameter BY = text("by", "workload, which is the default, cluster or label.NAME");
        static final Parameter FROM = time("from", "Only the days from the one that holds this time");
        static final Parameter TO = time("to", "Only the days that begin before this time");

        static Parameter text(String name, String meaning) {
            return new Parameter(name, meaning, Map.of("type", "string"));
        }

        static Parameter oneOf(String name, String meaning, Enum<?>[] choices) {
            return new Parameter(name, meaning, Map.of("type", "string", "enum", Words.constants(List.of(choices))));
        }

        private static Parameter time(String name, String meaning) {
            return new Parameter(
                    name, meaning + ", in milliseconds since 1970", Map.of("type", "integer", "minimum", 0));
        }
    }

    String contentType() {
        return answer != String.class ? Answers.JSON : path.endsWith(".csv") ? "text/csv; charset=utf-8" : Answers.TEXT;
    }

    /** A filter that was ignored would give a wrong answer that looks right. */
    void check(Context context) {
        List<String> names = parameters.stream().map(Parameter::name).toList();
        context.queryParamMap().forEach((name, values) -> {
            if (!names.contains(name)) {
                throw new BadRequestResponse("unknown parameter " + Strings.clip(name, 50) + ". This route takes "
                        + (names.isEmpty() ? "none" : String.join(", ", names)));
            } else if (values.size() > 1 && !name.equals(Parameter.LABEL.name)) {
                throw new BadRequestResponse(name + " may be given only once");
            }
        });
    }
}
