@import io.embertap.api.AppSummary
@import io.embertap.finding.*
@import io.embertap.protocol.TaskColumn
@import io.embertap.page.*
@param Frame frame
@param WorkloadPage page
!{var workload = page.workload;}
@template.layout(frame = frame, title = workload.name(), section = "Workloads", content = @`
  <header class="heading">
    <h1><bdi>${workload.name()}</bdi></h1>
    <p class="note">A workload of <bdi>${workload.cluster()}</bdi> @template.parts.labels(frame, FleetFilter.ALL, workload.labels())</p>
  </header>
  @template.parts.stats(page.stats())
  @if(!page.detail.findings().isEmpty())
    <section class="card" id="findings">
      <h2>Findings</h2>
      @for(Finding finding : page.detail.findings())@template.parts.findingRow(frame, finding, "")@endfor
    </section>
  @endif
  @if(page.detail.tuning() != null && (page.detail.tuning().partitionSensitive() || !page.detail.tuning().steps().isEmpty()))@template.parts.tuning(page.detail.tuning())@endif
  @if(page.detail.runs().size() > 1)
    <section class="card" id="by-run">
      <h2>Run by run</h2>
      <div class="pair">@for(ColumnChart chart : page.byRun(frame))@template.parts.columns(chart)@endfor</div>
    </section>
  @endif
  @if(page.detail.trend().size() > 1 || (page.detail.runs().isEmpty() && !page.detail.trend().isEmpty()))
    <section class="card" id="by-day">
      <h2>Day by day</h2>
      <div class="pair">@for(ColumnChart chart : page.byDay())@template.parts.columns(chart)@endfor</div>
    </section>
  @endif
  <section class="card" id="runs">
    <h2>Runs</h2>
    @if(page.listed().isEmpty())
      <p class="note">Its runs have expired. Their daily sums are kept for 13 months.</p>
    @else
      <table class="apps">
        <thead><tr><th>Run</th><th>Outcome</th><th class="figure">Time</th><th class="figure">Core time</th><th class="figure">Input</th><th class="figure">Output</th><th></th></tr></thead>
        <tbody>
        @for(AppSummary run : page.listed())
          <tr>
            <th scope="row"><a href="${frame.app(run.runId())}"><bdi>${run.title()}</bdi></a><small>${PageFormat.time(run.startTime())}</small></th>
            <td><span class="badge ${FleetPage.status(run)}">${FleetPage.status(run)}</span>@if(run.cause() != null) <a class="chip" href="${frame.app(run.runId())}#failure">${PageFormat.title(run.cause())}</a>@endif</td>
            <td class="figure" data-label="ran">${FleetPage.duration(run)}</td>
            <td class="figure" data-label="core time">${FleetPage.coreTime(run)}</td>
            <td class="figure" data-label="read">${Words.bytes(run.totals().get(TaskColumn.INPUT_BYTES))}</td>
            <td class="figure" data-label="wrote">${Words.bytes(run.totals().get(TaskColumn.OUTPUT_BYTES))}</td>
            <td class="figure">@if(page.compares())<a href="${frame.comparison(run.runId())}">Compare</a>@endif</td>
          </tr>
        @endfor
        </tbody>
      </table>
      @if(page.detail.runs().size() > page.listed().size())<p class="note">The latest ${page.listed().size()}. <a href="${page.allRuns(frame)}">Search for the rest</a>.</p>@endif
    @endif
  </section>
`)
