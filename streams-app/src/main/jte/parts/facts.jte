@import com.fasterxml.jackson.databind.JsonNode
@import io.embertap.page.*
@param Frame frame
@param JsonNode facts
<dl class="facts">
  @for(var fact : Facts.fields(facts))
    !{String name = fact.getKey(); JsonNode value = fact.getValue();}
    <dt>${Facts.label(name)}</dt>
    @if(name.equals("stack"))
      <dd class="wide"><pre>${Facts.lines(value)}</pre></dd>
    @elseif(name.equals("runId") && frame.served())
      <dd><a href="${frame.app(value.asText())}">${value.asText()}</a></dd>
    @elseif(Facts.isFlat(value))
      <dd><bdi>${Facts.value(name, value)}</bdi></dd>
    @elseif(value.isObject())
      <dd>@template.parts.facts(frame, value)</dd>
    @else
      <dd class="wide records">@for(JsonNode item : value)@template.parts.facts(frame, item)@endfor</dd>
    @endif
  @endfor
</dl>
