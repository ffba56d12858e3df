@import io.embertap.api.WorkloadSummary
@import io.embertap.page.*
@param Frame frame
@param WorkloadsPage page
@template.layout(frame = frame, title = "Workloads", section = "Workloads", content = @`
  @template.parts.filters(action = frame.root() + "workloads", filter = page.filter, choices = page.choices)
  <section class="card" id="workloads">
    <h2>Workloads</h2>
    @if(page.workloads.items().isEmpty())
      <p class="note">${page.filter.narrows() ? "No workload matches." : "No app has reported yet. A workload is the runs of one job, known by their name less its dates and ids."}</p>
    @else
      <table class="apps">
        <thead><tr><th>Workload</th><th>Latest runs</th><th>Cluster and labels</th><th class="figure">Usual time</th><th class="figure">Runs</th><th class="figure">Core-hours</th>@if(page.currency != null)<th class="figure">${page.currency}</th>@endif</tr></thead>
        <tbody>
        @for(WorkloadSummary workload : page.workloads.items())
          <tr>
            <th scope="row"><a href="${frame.workload(workload.id())}"><bdi>${workload.name()}</bdi></a></th>
            <td class="marks">@for(int at = workload.latest().size() - 1; at >= 0; at--)!{var run = workload.latest().get(at); String status = FleetPage.status(run.state(), run.outcome());}<a class="${status}" href="${frame.app(run.runId())}" title="${PageFormat.time(run.startTime())}: ${status}" aria-label="${status}"></a>@endfor</td>
            <td><bdi>${workload.cluster()}</bdi> @template.parts.labels(frame, FleetFilter.ALL, workload.labels())</td>
            <td class="figure" data-label="usually">${workload.usualDurationMs() == null ? "–" : PageFormat.duration(workload.usualDurationMs())}</td>
            <td class="figure" data-label="runs:">${PageFormat.count(workload.runCount())}@if(workload.failedRunCount() > 0) (${PageFormat.count(workload.failedRunCount())} failed)@endif</td>
            <td class="figure" data-label="core-hours:">${PageFormat.amount(workload.coreHours())}</td>
            @if(page.currency != null)<td class="figure" data-label="${page.currency}">${PageFormat.amount(workload.price() == null ? 0 : workload.price())}</td>@endif
          </tr>
        @endfor
        </tbody>
      </table>
      <p class="note">Runs and costs are those of the last 30 days. The costliest comes first.</p>
      @template.parts.pager(page.workloads, page.filter.at(frame.root() + "workloads"))
    @endif
  </section>
`)
