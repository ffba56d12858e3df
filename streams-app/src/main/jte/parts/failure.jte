@import io.embertap.failure.Failure
@import io.embertap.page.*
@param Failure failure
@param boolean fatal
<p class="${fatal ? "lead" : ""}"><bdi>${failure.summary()}</bdi></p>
<dl class="facts">
  <dt>Cause</dt><dd>${PageFormat.title(failure.cause())}</dd>
  @if(failure.location() != null)<dt>Your code</dt><dd><code>${failure.location().inWords()}</code></dd>@endif
  @if(!failure.where().isEmpty())<dt>Where</dt><dd><bdi>${PageFormat.sentence(failure.where())}</bdi></dd>@endif
  @for(var symptom : failure.symptoms())<dt>Symptom</dt><dd>${symptom.inWords()}</dd>@endfor
  @if(!fatal)<dt>Cost</dt><dd>${OutcomeText.cost(failure)}</dd>@endif
  <dt>What to do</dt><dd>${failure.remedy()}@if(fatal) ${failure.retryInWords()}@endif</dd>
</dl>
@if(failure.error() != null)<details id="error-${fatal ? "fatal" : failure.signature()}"><summary>The error, as the driver sent it</summary><pre>${failure.error()}</pre></details>@endif
