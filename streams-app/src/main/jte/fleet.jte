@import io.embertap.driver.app.FindingType
@import io.embertap.finding.*
@import io.embertap.api.AppSummary
@import io.embertap.page.*
@import io.embertap.protocol.RunOutcome
@import java.util.List
@param Frame frame
@param FleetPage page
@template.layout(frame = frame, title = "Fleet", live = true, content = @`
  <form class="filters" action="${frame.root()}" role="search">
    <input type="search" name="q" value="${page.filter.search()}" placeholder="Search names, ids and labels" aria-label="Search" maxlength="200">
    <select name="label" aria-label="Label">
      <option value="">Add a label</option>
      @for(String label : page.labels)<option value="${label}">${label}</option>@endfor
    </select>
    <select name="cluster" aria-label="Cluster">
      <option value="">All clusters</option>
      @for(String cluster : page.clusters)<option value="${cluster}" selected="${cluster.equals(page.filter.cluster())}">${cluster}</option>@endfor
    </select>
    <select name="state" aria-label="State">
      <option value="">Any state</option>
      @for(String state : List.of("running", "ended", "lost"))<option selected="${state.equals(page.filter.state())}">${state}</option>@endfor
    </select>
    <select name="outcome" aria-label="Outcome">
      <option value="">Any outcome</option>
      @for(RunOutcome outcome : RunOutcome.values())<option selected="${outcome.id().equals(page.filter.outcome())}">${outcome.id()}</option>@endfor
    </select>
    <button>Filter</button>
    @for(String label : page.filter.labels())
      <input type="hidden" name="label" value="${label}">
      <a class="chip chosen" href="${frame.fleet(page.filter.without(label))}" title="Remove this label"><bdi>${label}</bdi> ×</a>
    @endfor
  </form>
  <div id="page" data-part>
    @template.parts.stats(page.stats)
    <section class="card" id="findings">
      <h2>Firing</h2>
      @if(page.problems.isEmpty())<p class="calm">Nothing needs attention${page.filter.narrows() ? " among these apps" : ""}.</p>@endif
      @for(Finding finding : page.problems)@template.parts.findingRow(frame, finding, page.names(finding))@endfor
      @if(!page.notes.isEmpty())
        <details id="notes">
          <summary>${Words.count(page.notes.size(), "note")} on performance and idle apps</summary>
          @for(Finding finding : page.notes)@template.parts.findingRow(frame, finding, page.names(finding))@endfor
        </details>
      @endif
      @if(page.unlisted > 0)<p class="note">${page.unlisted} more are firing. Narrow the search to see them.</p>@endif
      @if(!page.resolved.isEmpty())
        <details id="resolved">
          <summary>No longer firing</summary>
          @for(Finding finding : page.resolved)@template.parts.findingRow(frame, finding, page.names(finding))@endfor
        </details>
      @endif
    </section>
    <section class="card" id="apps">
      <h2>Apps</h2>
      @if(page.empty)
        <p>No app has reported yet. Add the listener to a job, and it appears here within seconds:</p>
        @template.parts.code("spark-submit --jars embertap-listener.jar \\\n  --conf spark.extraListeners=io.embertap.EmbertapListener \\\n  --conf spark.embertap.kafka.bootstrap.servers=HOST:PORT ...")
      @elseif(page.apps.isEmpty())
        <p class="note">No app matches. <a href="${frame.root()}">Show them all</a>.</p>
      @else
        <table class="apps">
          <thead><tr><th>App</th><th>State</th><th>Cluster and labels</th><th class="figure">Started</th><th class="figure">Time</th><th class="figure">Tasks</th></tr></thead>
          <tbody>
          @for(AppSummary app : page.apps)
            !{Finding gravest = page.gravest(app);}
            <tr>
              <th scope="row"><a href="${frame.app(app.runId())}"><bdi>${app.name().isBlank() ? app.appId() : app.name()}</bdi></a><small>${app.appId()}</small></th>
              <td>
                <span class="badge ${FleetPage.status(app)}">${FleetPage.status(app)}</span>
                @if(app.cause() != null && app.outcome() == RunOutcome.FAILED)<a class="chip" href="${frame.app(app.runId())}#failure">${PageFormat.title(app.cause())}</a>@endif
                @if(gravest != null && !gravest.is(FindingType.RUN_FAILED))<a class="badge ${PageFormat.word(gravest.severity())}" href="${frame.finding(gravest.id())}">${PageFormat.title(gravest.type())}</a>@endif
                @if(app.recommendationCount() > 0)<a class="badge info" href="${frame.app(app.runId())}#advice">advice</a>@endif
              </td>
              <td><bdi>${app.cluster()}</bdi> @template.parts.labels(frame, page.filter, app.labels())</td>
              <td class="figure" title="${PageFormat.time(app.startTime())}">${frame.ago(app.startTime())}</td>
              <td class="figure" data-label="ran">${FleetPage.duration(app)}</td>
              <td class="figure" data-label="tasks:">${FleetPage.activity(app)}</td>
            </tr>
          @endfor
          </tbody>
        </table>
        @if(page.older(frame) != null)<p><a class="button" href="${page.older(frame)}">Older apps</a></p>@endif
      @endif
    </section>
  </div>
`)
