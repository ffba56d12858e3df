package io.embertap.api;

import io.embertap.analysis.aggregate.StoredProfile;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One execution with its plans, its jobs and its stages. */
public record QueryDetail(AppSummary app, SqlDetail query, List<JobDetail> jobs, List<StageDetail> stages) {
    public static Optional<QueryDetail> of(StoredProfile profile, long sqlId) {
        AppDetail app = AppDetail.of(profile, List.of(), null, sqlId);
        return app.sqlExecutions().stream()
                .filter(query -> query.sqlId() == sqlId)
                .findFirst()
                .map(query -> of(app, query));
    }

    public static QueryDetail of(AppDetail app, SqlDetail query) {
        return new QueryDetail(
                app.summary(),
                query,
                app.jobs().stream()
                        .filter(job -> Objects.equals(job.sqlId(), query.sqlId()))
                        .toList(),
                app.stages().stream()
                        .filter(stage -> Objects.equals(stage.sqlId(), query.sqlId()))
                        .toList());
    }
}
