@import io.embertap.page.*
@param Frame frame
@param QueryPage page
!{var query = page.query;}
@if(!page.lead().isEmpty())<p class="lead"><bdi>${page.lead()}</bdi></p>@endif
@if(query.location() != null)<p>Started at <code>${query.location().inWords()}</code></p>@endif
@if(query.error() != null)<pre>${query.error()}</pre>@endif
@template.parts.stats(page.stats())
@if(query.title().length() > page.title().length())<section class="card"><h2>Statement</h2><pre>${query.title()}</pre></section>@endif
@if(query.costliest() != null && query.finalPlan() != null)
  <section class="card operators"><h2>Costliest operators</h2>@template.parts.table(page.operators(), "")</section>
@endif
<section class="card">
  <h2>${query.finalPlan() == null ? "Plan as first made" : "Final plan"}
    @if(frame.served() && page.drawing != null && page.drawing.folded > 0)<a class="button" id="unfold" href="?all">Unfold ${page.drawing.folded} operators</a>@endif
  </h2>
  @if(page.drawing == null)
    <p class="note">Its plan was not kept.</p>
  @else
    @template.parts.plan(page)
    <p class="note">Rows flow upward.
      ${query.finalPlan() == null ? "Figures come once a query that ran tasks has ended." : "The orange line is the costliest path, and each box is shaded by its time."}
      @if(Boolean.TRUE.equals(query.finalPlan() == null ? query.planTruncated() : query.finalPlanTruncated()))The plan is larger than what is kept of one, so its last branches are missing.@endif
    </p>
  @endif
</section>
@if(frame.served() || query.resultCheck() != null)
  !{ResultCard result = page.result();}
  <section class="card result">
    <h2>Result check <span class="badge ${result.tone()}">${result.verdict()}</span></h2>
    @for(String paragraph : result.paragraphs())<p>${paragraph}</p>@endfor
  </section>
@endif
<section class="card">
  <h2>Jobs and stages</h2>
  @template.parts.table(page.stages(), "It ran no stage, or none that is still kept.")
  @if(!page.jobs().isEmpty())<p class="note">Its jobs: ${page.jobs()}.</p>@endif
</section>
@if(!query.settings().isEmpty())<section class="card"><h2>Settings of its session</h2>@template.parts.settings(query.settings())</section>@endif
