@import io.embertap.driver.app.FindingType
@import io.embertap.finding.*
@import io.embertap.api.AppSummary
@import io.embertap.fleet.RunOrder
@import io.embertap.page.*
@import io.embertap.protocol.RunOutcome
@import java.util.List
@param Frame frame
@param FleetPage page
@template.layout(frame = frame, title = "Fleet", section = "Fleet", live = true, content = @`
  @template.parts.filters(action = frame.root(), filter = page.filter, choices = page.choices, more = @`
    @template.parts.select("state", "Any state", List.of("running", "ended", "lost"), page.filter.state())
    @template.parts.select("outcome", "Any outcome", Words.constants(List.of(RunOutcome.values())), page.filter.outcome())
    @if(page.order != RunOrder.START)<input type="hidden" name="sort" value="${PageFormat.word(page.order)}">@endif
  `)
  <div id="page" data-part>
    @template.parts.stats(page.stats)
    <section class="card" id="findings">
      <h2>Firing</h2>
      @if(page.problems.isEmpty())<p class="calm">Nothing needs attention${page.filter.narrows() ? " among these apps" : ""}.</p>@endif
      @for(Finding finding : page.problems.subList(0, page.unfolded()))@template.parts.findingRow(frame, finding, page.names(finding))@endfor
      @if(page.unfolded() < page.problems.size())
        <details id="more">
          <summary>${Words.count(page.problems.size() - page.unfolded(), "more warning")}</summary>
          @for(Finding finding : page.problems.subList(page.unfolded(), page.problems.size()))@template.parts.findingRow(frame, finding, page.names(finding))@endfor
        </details>
      @endif
      @if(!page.notes.isEmpty())
        <details id="notes">
          <summary>${Words.count(page.notes.size(), "note")} on performance and idle apps</summary>
          @for(Finding finding : page.notes)@template.parts.findingRow(frame, finding, page.names(finding))@endfor
        </details>
      @endif
      @if(page.unlisted > 0)<p class="note">${page.unlisted} more are firing. <a href="${page.allFindings(frame, "firing")}">See them all</a>.</p>@endif
      @if(page.resolved.total() > 0)
        <details id="resolved">
          <summary>No longer firing</summary>
          @for(Finding finding : page.resolved.items())@template.parts.findingRow(frame, finding, page.names(finding))@endfor
          @if(page.resolved.next() != null)<p class="note">The latest ${page.resolved.items().size()} of ${PageFormat.count(page.resolved.total())}. <a href="${page.allFindings(frame, "resolved")}">See them all</a>.</p>@endif
        </details>
      @endif
    </section>
    <section class="card" id="apps">
      <h2>Apps
        @if(!page.empty)<span class="tabs">@for(RunOrder order : RunOrder.values())<a href="${page.address(frame, order).toString()}" aria-current="${order == page.order ? "true" : null}">${List.of("Newest", "Longest", "Costliest").get(order.ordinal())}</a>@endfor</span>@endif
      </h2>
      @if(page.empty)
        <p>No app has reported yet. Add the listener to a job, and it appears here within seconds:</p>
        @template.parts.code("spark-submit --jars embertap-listener.jar \\\n  --conf spark.extraListeners=io.embertap.EmbertapListener \\\n  --conf spark.embertap.kafka.bootstrap.servers=HOST:PORT ...")
      @elseif(page.apps.items().isEmpty())
        <p class="note">No app matches. <a href="${frame.root()}">Show them all</a>.</p>
      @else
        <table class="apps">
          <thead><tr><th>App</th><th>State</th><th>Cluster and labels</th><th class="figure">Started</th><th class="figure">Time</th><th class="figure">Core time</th><th class="figure">Tasks</th></tr></thead>
          <tbody>
          @for(AppSummary app : page.apps.items())
            !{Finding gravest = page.gravest(app);}
            <tr>
              <th scope="row"><a href="${frame.app(app.runId())}"><bdi>${app.title()}</bdi></a><small>${app.appId()}</small></th>
              <td>
                <span class="badge ${FleetPage.status(app)}">${FleetPage.status(app)}</span>
                @if(app.cause() != null && app.outcome() == RunOutcome.FAILED)<a class="chip" href="${frame.app(app.runId())}#failure">${PageFormat.title(app.cause())}</a>@endif
                @if(gravest != null && !gravest.is(FindingType.RUN_FAILED))<a class="badge ${PageFormat.word(gravest.severity())}" href="${frame.finding(gravest.id())}">${PageFormat.title(gravest.type())}</a>@endif
                @if(app.recommendationCount() > 0)<a class="badge info" href="${frame.app(app.runId())}#advice">advice</a>@endif
              </td>
              <td><bdi>${app.cluster()}</bdi> @template.parts.labels(frame, page.filter, app.labels())</td>
              <td class="figure" title="${PageFormat.time(app.startTime())}">${frame.ago(app.startTime())}</td>
              <td class="figure" data-label="ran">${FleetPage.duration(app)}</td>
              <td class="figure" data-label="core time">${FleetPage.coreTime(app)}</td>
              <td class="figure" data-label="tasks:">${FleetPage.activity(app)}</td>
            </tr>
          @endfor
          </tbody>
        </table>
        @template.parts.pager(page.apps, page.address(frame, page.order))
      @endif
    </section>
  </div>
`)
