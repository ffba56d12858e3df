@import io.embertap.api.Json
@import io.embertap.page.*
@param Frame frame
@param AppPage page
<section class="card" id="advice">
  <h2>Advice</h2>
  @if(page.advice().isEmpty())
    <p class="note">Embertap has no change of settings to recommend.</p>
  @else
    @for(var change : page.advice().entrySet())
      <div class="change">
        <p>${change.getKey()}</p>
        <ul>
          @for(var setting : change.getValue())
            <li><code>${setting.property()}</code> <span class="note">${setting.current() == null ? "unset" : setting.current()} →</span> <strong>${setting.recommended()}</strong></li>
          @endfor
        </ul>
        <details id="why-${change.getValue().get(0).property()}">
          <summary>Evidence</summary>
          @template.parts.facts(frame, Json.object(change.getValue().get(0).evidence()))
        </details>
      </div>
    @endfor
    @template.parts.code(AppPage.confLines(page.app.recommendations()), "Copy as --conf")
  @endif
  @if(page.app.tuning() != null && !page.app.tuning().isEmpty())
    <p id="tuned">Tuning gave this run these settings. Its workload's page says why.</p>
    @template.parts.settings(page.app.tuning())
  @endif
  @for(var note : page.app.notes())<p class="note">${note}</p>@endfor
</section>
