@import io.embertap.api.AppSummary
@import io.embertap.page.*
@param Frame frame
@param ComparePage page
!{var comparison = page.comparison;}
@template.layout(frame = frame, title = "Compare", section = "Compare", content = @`
  <form class="filters" action="${frame.root()}compare" autocomplete="off">
    <input name="a" value="${page.a}" list="runs" placeholder="Run A, or empty for the usual run" aria-label="Run A" maxlength="200">
    <input name="b" value="${page.b}" list="runs" placeholder="Run B" aria-label="Run B" maxlength="200" required>
    <button>Compare</button>
    <datalist id="runs">@for(AppSummary run : page.suggestions)<option value="${run.runId()}">${run.title()}, ${PageFormat.time(run.startTime())}</option>@endfor</datalist>
  </form>
  @if(comparison == null)
    <section class="card empty">
      <h1>Compare two runs</h1>
      <p>Give each by its run id or app id. For event logs, use <code>embertap compare A B</code>.</p>
    </section>
  @else
    <section class="card ending" id="answer">
      <p class="lead"><bdi>${comparison.summary()}</bdi></p>
      @for(int side = 0; side < 2; side++)
        !{AppSummary run = side == 0 ? comparison.a() : comparison.b();}
        <p>
          <strong>${side == 0 ? "A" : "B"}</strong> <a href="${frame.app(run.runId())}"><bdi>${run.title()}</bdi></a>
          <span class="badge ${FleetPage.status(run)}">${FleetPage.status(run)}</span>
          <span class="note">${PageFormat.time(run.startTime())}${side == 0 && page.a.isEmpty() ? ", its workload's usual run" : ""}</span>
        </p>
      @endfor
    </section>
    <div class="pair">
      <section class="card" id="changes">
        <h2>What changed</h2>
        <dl class="facts aspects">
          @for(var change : comparison.changes())
            <dt><span class="badge ${change.changed() ? "warning" : ""}">${PageFormat.word(change.aspect())}</span></dt><dd class="${change.changed() ? "" : "note"}"><bdi>${change.summary()}</bdi></dd>
          @endfor
        </dl>
      </section>
      <section class="card" id="totals"><h2>Totals</h2>@template.parts.table(ComparePage.totals(comparison), "")</section>
    </div>
    <section class="card" id="queries"><h2>Queries that differ most</h2>@template.parts.table(ComparePage.queries(frame, comparison), "Neither ran a query.")</section>
    <section class="card" id="stage-differences"><h2>Stages that differ most</h2>@template.parts.table(ComparePage.stages(comparison), "Neither ran a stage.")</section>
    @if(!comparison.settings().isEmpty())<section class="card" id="settings"><h2>Settings, from A to B</h2>@template.parts.settings(ComparePage.settings(comparison))</section>@endif
  @endif
`)
