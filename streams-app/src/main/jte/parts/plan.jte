@import io.embertap.page.*
@param QueryPage page
!{PlanDrawing drawing = page.drawing;}
<div class="plan" tabindex="0" role="group" aria-label="The plan">
  <svg width="${drawing.width}" height="${drawing.height}">
    @for(var edge : drawing.edges)@if(!edge.costliest())<path d="${edge.path()}"></path>@endif@endfor
    @for(var edge : drawing.edges)@if(edge.costliest())<path class="on-path" d="${edge.path()}"></path>@endif@endfor
    @for(var box : drawing.boxes)
      <svg id="${box.id() < 0 ? null : page.anchor(box.id())}" class="${box.tone()}" x="${box.x()}" y="${box.y()}" width="${PlanDrawing.BOX_WIDTH}" height="${PlanDrawing.BOX_HEIGHT}"><title>${box.tooltip()}</title><rect x="1" y="1" width="${PlanDrawing.BOX_WIDTH - 2}" height="${PlanDrawing.BOX_HEIGHT - 2}" rx="6"></rect><rect class="heat" width="${box.barWidth()}" height="100%" rx="6"></rect>@for(int line = 0; line < box.lines().size(); line++)<text x="9" y="${47 + 15 * line - 15 * box.lines().size() / 2}">${box.lines().get(line)}</text>@endfor</svg>
    @endfor
  </svg>
</div>
