@import io.embertap.finding.*
@import io.embertap.page.*
@param Frame frame
@param ClusterPage page
!{var seen = page.cluster.latest();}
@template.layout(frame = frame, title = page.cluster.name(), section = "Clusters", live = true, content = @`
  <header class="heading">
    <h1><bdi>${page.cluster.name()}</bdi></h1>
  </header>
  <div id="figures" data-part>@template.parts.stats(page.stats(frame))</div>
  <div id="cluster" data-part>
    @if(!page.findings.isEmpty())
      <section class="card" id="findings">
        <h2>Findings</h2>
        @for(Finding finding : page.findings)@template.parts.findingRow(frame, finding, "")@endfor
      </section>
    @endif
    @if(seen != null)
      @if(seen.hiddenApps() > 0)
        <p class="notice">The watch may not view ${Words.count(seen.hiddenApps(), "app")}, so it cannot confirm a deadlock that they are part of. Add its user to the queues' administrators.</p>
      @endif
      <section class="card" id="margin">
        <h2>How near a deadlock is</h2>
        <p>${ClusterPage.inFull(seen.margin())}</p>
      </section>
      <section class="card" id="waiting">
        <h2>Who waits</h2>
        @template.parts.table(ClusterPage.waiting(seen, frame), "No app waits.")
      </section>
      <section class="card" id="holding">
        <h2>Who holds</h2>
        @template.parts.table(ClusterPage.holding(seen, frame), "No other app holds room.")
      </section>
      @if(!seen.limits().isEmpty())
        <section class="card" id="limits">
          <h2>Their limits</h2>
          @template.parts.table(ClusterPage.limits(seen), "")
        </section>
      @endif
    @endif
  </div>
`)
