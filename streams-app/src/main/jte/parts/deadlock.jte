@import io.embertap.page.*
@param DeadlockDrawing drawing
<figure class="deadlock">
  @template.parts.boxes(drawing.apps())
  <svg height="${drawing.height()}" role="img" aria-label="Each app holds room, and waits for room that the others hold">
    <defs>
      <marker id="holds" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path class="used" d="M0 0L8 4L0 8z"></path></marker>
      <marker id="waits" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path class="failed" d="M0 0L8 4L0 8z"></path></marker>
    </defs>
    @for(DeadlockDrawing.Arrow arrow : drawing.arrows())
      @if(arrow.holds())
        <line class="holds" x1="100%" y1="${arrow.placeY()}" x2="0" y2="${arrow.appY()}" marker-end="url(#holds)"></line>
      @else
        <line class="waits" x1="0" y1="${arrow.appY()}" x2="100%" y2="${arrow.placeY()}" marker-end="url(#waits)"></line>
      @endif
    @endfor
  </svg>
  @template.parts.boxes(drawing.places())
  <figcaption>
    <span class="key holds">Held by</span><span class="key waits">Waits for room on</span>
    @if(drawing.omitted() > 0)<span>${drawing.omitted()} more are in the evidence.</span>@endif
  </figcaption>
</figure>
