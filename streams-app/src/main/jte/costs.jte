@import io.embertap.page.*
@param Frame frame
@param CostsPage page
!{var query = page.query;}
@template.layout(frame = frame, title = "Costs", section = "Costs", content = @`
  <form class="filters range" action="${frame.root()}costs" autocomplete="off">
    <span class="tabs" id="ranges">@for(var tab : page.ranges(frame))<a href="${tab.link()}" aria-current="${tab.chosen() ? "true" : null}">${tab.name()}</a>@endfor</span>
    <input type="date" name="from" value="${CostsPage.date(query.firstDay())}" aria-label="First day">
    <input type="date" name="to" value="${CostsPage.date(query.lastDay())}" aria-label="Last day">
    <input type="hidden" name="by" value="${query.by()}">
    <input type="hidden" name="cluster" value="${query.cluster()}">
    @for(String label : query.labels())<input type="hidden" name="label" value="${label}">@endfor
    <button>Show</button>
    @if(!query.cluster().isEmpty() || !query.labels().isEmpty())
      <a class="chip chosen" href="${page.unfiltered(frame)}" title="Show all again"><bdi>${(query.cluster() + " " + String.join(" ", query.labels())).strip()}</bdi> ×</a>
    @endif
  </form>
  @if(page.costs.days().isEmpty())
    <section class="card empty">
      <h1>No costs in these days</h1>
      <p>A run is counted when it ends, and every few minutes while it runs. A replayed log counts on the days on which it ran.</p>
    </section>
  @else
    @template.parts.stats(page.stats())
    <section class="card" id="costs">
      <h2>Who costs most
        <span class="tabs" id="groupings">@for(var tab : page.groupings(frame))<a href="${tab.link()}" aria-current="${tab.chosen() ? "true" : null}"><bdi>${tab.name()}</bdi></a>@endfor</span>
      </h2>
      @template.parts.table(page.table(frame), "")
      <p class="pager">
        <span class="note"><span class="key used">Useful</span> <span class="key failed">Failed or retried</span> <span class="key held">Idle</span></span>
        <a class="button" href="${page.csv(frame)}" download>Export CSV</a>
      </p>
    </section>
    @if(!page.costs.savings().isEmpty())
      <section class="card" id="savings">
        <h2>What fixing would save, at most</h2>
        @for(var saving : page.costs.savings())
          <a class="finding" href="${frame.workload(saving.workloadId())}">
            <span class="badge warning">${PageFormat.word(saving.waste())}</span>
            <span class="what"><strong><bdi>${saving.workload()}</bdi></strong><small><bdi>${saving.cluster()}${saving.scope().isEmpty() ? "" : ", " + saving.scope()}</bdi> · ${saving.remedy()}</small></span>
            <span class="figure">${page.saved(saving)}</span>
          </a>
        @endfor
      </section>
    @endif
    <section class="card" id="days"><h2>Day by day</h2>@template.parts.columns(page.days())</section>
    <p class="note">These are executors' resources; drivers are not counted. Days are in UTC.@if(page.costs.currency() == null) Set <code>prices.core.hour</code> in the service to see money.@endif</p>
  @endif
`)
