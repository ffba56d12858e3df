package io.embertap.profile;

import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlStart;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One SQL or DataFrame execution. */
public final class SqlProfile {
    public long sqlId;
    public Status status = Status.RUNNING;
    public @Nullable String description;
    public @Nullable String callSite;
    public Map<String, String> settings = Map.of();
    public List<SqlStart.Operator> plan = List.of();
    public boolean planTruncated;
    public List<SqlCosts.Operator> operators = List.of();
    public List<SqlCosts.DataSource> dataSources = List.of();
    public List<SqlCosts.Node> finalPlan = List.of();
    public boolean finalPlanTruncated;
    public long submissionTime;
    public @Nullable Long completionTime;
    public @Nullable String error;
    public @Nullable ResultVerdict resultCheck;
}
