@import io.embertap.page.*
@param Frame frame
@param AppPage page
!{var choices = FlameList.of(page.app);}
<section class="card" id="flames" hidden="${choices.isEmpty()}" data-stacks="${frame.root()}api/v1/apps/${page.app.summary().runId()}/flames/">
  <h2>Flame graphs</h2>
  <div class="filters">
    <select id="flame-choice" aria-label="Stage">
      @for(FlameList.Choice choice : choices)<option value="${choice.name()}" data-samples="${choice.samples()}">${choice.label()}</option>@endfor
    </select>
    <input id="flame-search" type="search" placeholder="Search frames" aria-label="Search frames">
    <button id="flame-reset" type="button">Zoom out</button>
    <a id="flame-folded" class="button">Folded stacks</a>
  </div>
  <p id="flame-status" class="note" role="status"></p>
  <div id="flame"></div>
  <p class="note">Callers are above what they call, and width is the share of samples. Click a frame to zoom in.</p>
</section>
