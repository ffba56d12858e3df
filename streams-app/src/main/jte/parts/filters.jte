@import gg.jte.Content
@import io.embertap.page.*
@param String action
@param FleetFilter filter
@param Choices choices
@param Content more = null
<form class="filters" action="${action}" role="search" autocomplete="off">
  <input type="search" name="q" value="${filter.search()}" placeholder="Search names, ids and labels" aria-label="Search" maxlength="200">
  <select name="label" aria-label="Label">
    <option value="">Add a label</option>
    @for(String label : choices.labels())<option value="${label}">${SafeText.line(label, 60)}</option>@endfor
    @if(choices.unlisted() > 0)<option disabled>${PageFormat.count(choices.unlisted())} more: search for name=value</option>@endif
  </select>
  @template.parts.select("cluster", "All clusters", choices.clusters(), filter.cluster())
  ${more}
  <button>Filter</button>
  @for(String label : filter.labels())
    <input type="hidden" name="label" value="${label}">
    <a class="chip chosen" href="${filter.without(label).at(action).toString()}" title="Remove this label"><bdi>${label}</bdi> ×</a>
  @endfor
</form>
