@import io.embertap.page.RemedyPart
@param String remedy
@for(RemedyPart part : RemedyPart.of(remedy))
  @if(part.code())@template.parts.code(part.text())@else<p>${part.text()}</p>@endif
@endfor
