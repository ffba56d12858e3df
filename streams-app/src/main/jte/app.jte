@import io.embertap.finding.*
@import io.embertap.api.*
@import io.embertap.page.*
@import io.embertap.protocol.RunOutcome
@param Frame frame
@param AppPage page
!{var app = page.app; var run = app.summary();}
@template.layout(frame = frame, title = page.name(), section = "Fleet", live = true, content = @`
  <div id="page" data-part>
    <header class="heading">
      <h1><bdi>${page.name()}</bdi> <span class="badge ${FleetPage.status(run)}">${FleetPage.status(run)}</span></h1>
      <p class="note">
        <bdi>${run.appId()}</bdi>@if(run.attempt() != null), attempt ${run.attempt()}@endif
        · <bdi>${run.cluster()}</bdi>
        @if(run.sparkVersion() != null)· Spark ${run.sparkVersion()} · ${run.platform()}@endif
        · started ${PageFormat.time(run.startTime())}
        @template.parts.labels(frame, FleetFilter.ALL, run.labels())
      </p>
      @if(frame.served())
        <p class="actions">
          @if(page.hasUsualRun)<a class="button" id="compare" href="${frame.comparison(run.runId())}">Compare with its usual run</a>@endif
          <a class="button" id="workload" href="${frame.workload(WorkloadKey.of(run).id())}">All runs of its workload</a>
          @template.parts.links(page.links)
          <a class="button" id="save" href="${frame.app(run.runId())}/profile.html" download>Save as a file</a>
          <a class="button" href="${frame.root()}api/v1/apps/${run.runId()}">JSON</a>
        </p>
      @endif
      @if(!run.complete())<p class="notice">Some of this run's events are missing, so its figures are too low.</p>@endif
      @if(!page.dropped().isEmpty())<p class="notice">Dropped from the lists, though counted in the totals: ${page.dropped()}. <code>embertap profile</code> shows them all from the event log.</p>@endif
      @if(app.setup() != null)@for(String warning : app.setup().warnings())<p class="notice"><bdi>${warning}</bdi></p>@endfor@endif
    </header>
    @if(app.failure() != null)
      <section class="card ending ${FleetPage.status(run)}" id="failure">
        <h2>${OutcomeText.of(app)}</h2>
        @template.parts.failure(app.failure(), true)
      </section>
    @elseif(run.outcome() == RunOutcome.UNKNOWN)
      <p class="note" id="outcome">${OutcomeText.of(app)}</p>
    @endif
    @template.parts.stats(page.stats())
    @if(!app.findings().isEmpty())
      <section class="card" id="findings">
        <h2>Findings</h2>
        @for(Finding finding : app.findings())
          @if(frame.served())
            @template.parts.findingRow(frame, finding, "")
          @else
            <h3>${PageFormat.title(finding.type())} <span class="badge ${PageFormat.word(finding.severity())}">${PageFormat.word(finding.severity())}</span></h3>
            <p>${finding.summary()}</p>
            @template.parts.remedy(finding.remedy())
            <details><summary>Evidence</summary>@template.parts.facts(frame, Json.object(finding.evidence()))</details>
          @endif
        @endfor
      </section>
    @endif
    @if(!app.otherErrors().isEmpty())
      <section class="card" id="other-errors">
        <h2>${OutcomeText.otherErrors(app)}</h2>
        @for(var error : app.otherErrors())<div class="change">@template.parts.failure(error, false)</div>@endfor
      </section>
    @endif
    @if(!app.retriedErrors().isEmpty())
      <section class="card" id="retried">
        <h2>Waste: failures that a retry cured</h2>
        @for(var error : app.retriedErrors())<div class="change">@template.parts.failure(error, false)</div>@endfor
      </section>
    @endif
    @for(StreamFigures stream : page.streams())@template.parts.stream(stream)@endfor
    @if(app.streams().size() > page.streams().size())<p class="note">${app.streams().size() - page.streams().size()} more streams are in its JSON.</p>@endif

    @if(!app.sqlExecutions().isEmpty())
      <section class="card" id="queries">
        <h2>Queries</h2>
        @template.parts.table(WorkTables.queries(frame, app), "")
      </section>
    @endif
    @if(!app.pythonFunctions().isEmpty())
      <section class="card" id="python">
        <h2>Python functions</h2>
        @template.parts.table(WorkTables.functions(frame, app), "")
      </section>
    @endif

    @template.parts.advice(frame, page)
    <section class="card" id="stages">
      <h2>Stages</h2>
      @template.parts.table(StageTables.timeline(app), "No stage has started.")
    </section>
    <div class="pair">
      <section class="card" id="slots">
        <h2>Slots used against held</h2>
        !{LineChart slots = AppCharts.slots(app);}
        @if(slots == null)
          <p class="note">It has held no executor.</p>
        @else
          @template.parts.chart(slots)
          @if(run.now() != null)<p class="note">A task counts as used once it has ended.</p>@endif
        @endif
      </section>
      <section class="card" id="what-if">
        <h2>What if it had other cores</h2>
        !{var whatIf = app.whatIf();}
        @if(whatIf == null || whatIf.points().size() < 2)
          <p class="note">This needs a finished stage, and every stage and task of a run that did not die.</p>
        @else
          @template.parts.chart(AppCharts.whatIf(app, whatIf))
          <details id="what-if-figures"><summary>Times and costs</summary>@template.parts.table(page.table(whatIf), "")</details>
          <p class="note">A simulation of its stages, which is off by ${Math.round(100 * whatIf.error())}% at the size that it had.</p>
        @endif
      </section>
    </div>
    <section class="card" id="skew">
      <h2>Skew</h2>
      @template.parts.table(StageTables.skew(app), "No stage has finished more than one task.")
    </section>
  </div>
  @if(frame.served() || !page.savedStacks.isEmpty())@template.parts.flames(frame, page)@endif
  <div id="below" data-part>
    @if(!app.dataSources().isEmpty())
      <section class="card" id="data">
        <h2>Data read and written</h2>
        @template.parts.table(WorkTables.data(app), "")
      </section>
    @endif
    !{DataTable removed = WorkTables.removedExecutors(app);}
    @if(!removed.rows().isEmpty())
      <section class="card" id="lost-executors">
        <h2>Executors lost or released</h2>
        @template.parts.table(removed, "")
      </section>
    @endif

    <section class="card" id="memory">
      <h2>Memory</h2>
      @template.parts.table(ResourceTables.memory(app), "No process has reported its memory.")
    </section>
    @if(run.gpu() != null)
      <section class="card" id="gpu">
        <h2>GPU</h2>
        @template.parts.stats(ResourceTables.gpuFigures(run.gpu()))
        @template.parts.table(ResourceTables.gpus(app), "No device was sampled. That needs a live app with spark.plugins=io.embertap.EmbertapPlugin.")
      </section>
    @endif
    <section class="card" id="checks">
      <h2>Checks for wrong results</h2>
      <div class="pair">
        @for(AppPage.Coverage check : page.coverage())
          <div>
            <h3>${check.name()}</h3>
            <p>${check.verdict()}</p>
            @if(check.counted())@template.parts.bars(check.bars())@endif
            <p class="note">${check.note()}</p>
          </div>
        @endfor
      </div>
    </section>
    @if(!app.failures().isEmpty())
      <section class="card" id="failures">
        <h2>Failed tasks</h2>
        <div class="records">@for(var failure : app.failures())@template.parts.facts(frame, Json.object(failure))@endfor</div>
      </section>
    @endif
    @if(app.setup() != null)
      <section class="card" id="setup">
        <h2>Parts of Embertap in this app</h2>
        @template.parts.stats(SetupFigures.of(app.setup()))
      </section>
    @endif
    @if(!app.settings().isEmpty())
      <section class="card" id="settings">
        <h2>Settings</h2>
        <details id="all-settings"><summary>The ${Words.count(app.settings().size(), "setting")} that it sent</summary>@template.parts.settings(app.settings())</details>
      </section>
    @endif

    @if(!frame.served())
      !{var saved = page.savedQueries();}
      @if(saved.size() < app.sqlExecutions().size())<p class="note">The ${saved.size()} longest queries follow.</p>@endif
      @for(QueryPage query : saved)
        <header class="heading saved" id="query-${query.query.sqlId()}"><h2>Query ${query.query.sqlId()}: ${query.title()} <a class="button" href="#queries">All queries</a></h2></header>
        @template.parts.query(frame, query)
      @endfor
    @endif
  </div>
`)
