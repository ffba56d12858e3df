@import io.embertap.finding.Finding
@import io.embertap.page.PageFormat
@param Finding finding
@if(finding.resolvedAt() == null)
  <span class="badge ${PageFormat.word(finding.severity())}">${PageFormat.word(finding.severity())}</span>
@elseif(finding.resolution() == null)
  <span class="badge">over</span>
@else
  <span class="badge ${finding.leftAsItWas() ? PageFormat.word(finding.severity()) : "good"}">${PageFormat.word(finding.resolution()).replace('_', ' ')}</span>
@endif
