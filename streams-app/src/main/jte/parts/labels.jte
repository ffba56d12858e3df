@import io.embertap.page.*
@import io.embertap.fleet.Owners
@import java.util.Map
@param Frame frame
@param FleetFilter filter
@param Map<String, String> labels
@for(var label : labels.entrySet())
  @if(frame.served())
    <a class="chip" href="${frame.fleet(filter.with(label))}"><bdi>${Owners.text(label)}</bdi></a>
  @else
    <span class="chip"><bdi>${Owners.text(label)}</bdi></span>
  @endif
@endfor
