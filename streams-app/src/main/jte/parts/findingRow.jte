@import io.embertap.finding.Finding
@import io.embertap.page.*
@param Frame frame
@param Finding finding
@param String names
<a class="finding" href="${frame.finding(finding.id())}">
  @template.parts.severity(finding)
  <span class="what">
    <strong>${PageFormat.title(finding.type())}</strong>
    <span>${finding.summary()}</span>
    @if(!names.isEmpty())<small><bdi>${names}</bdi> · <bdi>${finding.cluster()}</bdi></small>@endif
  </span>
  <span class="note" title="${PageFormat.time(finding.firedAt())}">${frame.ago(finding.firedAt())}</span>
</a>
