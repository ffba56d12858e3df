@import io.embertap.finding.Finding
@import io.embertap.view.page.Shown
@param Finding finding
@if(finding.resolvedAt() == null)
  <span class="badge ${Shown.word(finding.severity())}">${Shown.word(finding.severity())}</span>
@elseif(finding.resolution() == null)
  <span class="badge">over</span>
@else
  <span class="badge ${finding.leftAsItWas() ? Shown.word(finding.severity()) : "good"}">${Shown.word(finding.resolution()).replace('_', ' ')}</span>
@endif
