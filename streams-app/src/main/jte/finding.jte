@import io.embertap.finding.*
@import io.embertap.api.Json
@import io.embertap.page.*
@param Frame frame
@param FindingPage page
!{Finding finding = page.finding;}
@template.layout(frame = frame, title = PageFormat.title(finding.type()), section = "Findings", live = true, content = @`
  <div id="page" data-part>
    <header class="heading">
      <h1>${PageFormat.title(finding.type())} @template.parts.severity(finding) <span class="badge">${PageFormat.word(finding.confidence())}</span></h1>
      <p class="lead">${finding.summary()}</p>
      <p class="note">
        Fired ${PageFormat.time(finding.firedAt())}, ${frame.ago(finding.firedAt())}, in <bdi>${finding.cluster()}</bdi>.
        @if(finding.resolvedAt() != null)${page.ending()}@endif
        @if(finding.muted())Its apps have muted this type, so it does not page.@endif
        @template.parts.labels(frame, FleetFilter.ALL, finding.labels())
      </p>
    </header>
    <section class="card" id="remedy">
      <h2>What to do @if(Runbooks.covers(finding.type()))<a class="button" href="${frame.root()}runbooks/${finding.type()}.md?finding=${finding.id()}">Runbook</a>@endif</h2>
      @if(finding.resolvedAt() != null && !finding.leftAsItWas())<p class="note">It no longer fires. This was the remedy while it did:</p>@endif
      @template.parts.remedy(finding.remedy())
    </section>
    @if(page.drawing != null)
      <section class="card" id="drawing"><h2>Who holds and who waits</h2>@template.parts.deadlock(page.drawing)</section>
    @endif
    <section class="card" id="apps">
      <h2>Apps</h2>
      @for(FindingPage.InvolvedApp app : page.apps)
        <div class="party">
          @if(app.summary() == null)
            <span><bdi>${app.appId()}</bdi><small>It has no listener, or its profile has expired</small></span>
          @else
            <span><a href="${frame.app(app.summary().runId())}"><bdi>${app.summary().name()}</bdi></a><small>${app.appId()}</small></span>
            <span class="badge ${FleetPage.status(app.summary())}">${FleetPage.status(app.summary())}</span>
            @template.parts.labels(frame, FleetFilter.ALL, app.summary().labels())
          @endif
          @if(app.victim() && finding.resolvedAt() == null)<span class="badge critical">stop this one</span>@endif
          @if(app.summary() != null && page.compares())<a class="button" href="${frame.comparison(app.summary().runId())}">Compare with its usual run</a>@endif
          @template.parts.links(app.links())
        </div>
      @endfor
      @if(finding.appIds().size() > page.apps.size())<p class="note">And ${finding.appIds().size() - page.apps.size()} more.</p>@endif
    </section>
    <section class="card" id="evidence">
      <h2>Evidence <a class="button" href="${frame.root()}api/v1/findings/${finding.id()}">JSON</a></h2>
      @template.parts.facts(frame, Json.object(finding.evidence()))
    </section>
  </div>
`)
