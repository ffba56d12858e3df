@import io.embertap.page.*
@param Frame frame
@param AppPage page
!{var choices = FlameList.of(page.app).stream().filter(choice -> frame.served() || page.savedStacks.containsKey(choice.name())).toList();}
<section class="card" id="flames" hidden="${choices.isEmpty()}" data-stacks="${frame.served() ? frame.root() + "api/v1/apps/" + page.app.summary().runId() + "/flames/" : ""}">
  <h2>Flame graphs</h2>
  <div class="filters">
    <select id="flame-choice" aria-label="Stage">
      @for(FlameList.Choice choice : choices)<option value="${choice.name()}" data-samples="${choice.samples()}" data-note="${choice.note()}" data-packed="${page.savedStacks.get(choice.name())}">${choice.label()}</option>@endfor
    </select>
    <input id="flame-search" type="search" placeholder="Search frames" aria-label="Search frames">
    <button id="flame-reset" type="button">Zoom out</button>
    <a id="flame-folded" class="button" hidden="${!frame.served()}">Folded stacks</a>
  </div>
  <p id="flame-note" class="notice" hidden></p>
  <p id="flame-status" class="note" role="status"></p>
  <div id="flame"></div>
  <p class="note">Callers are above what they call, and width is the share of samples. Click a frame to zoom in.
    @if(choices.size() < page.app.flames().size())This file has the heaviest ${choices.size()} of ${page.app.flames().size()} graphs.@endif</p>
</section>
