@import io.embertap.page.*
@param ColumnChart chart
<div>
  <h3>${chart.description()}</h3>
  <figure class="chart low">
    <div class="y">@for(String label : chart.yLabels())<span>${label}</span>@endfor</div>
    <svg role="img" aria-label="${chart.description()}">
      <line class="grid" x1="0" x2="100%" y1="0" y2="0"></line>
      <line class="grid" x1="0" x2="100%" y1="50%" y2="50%"></line>
      <line class="grid" x1="0" x2="100%" y1="100%" y2="100%"></line>
      @for(var column : chart.columns())<a href="${column.link()}" tabindex="-1"><rect class="${column.tone()}" x="${column.x()}" y="${column.y()}" width="${column.width()}" height="${column.height()}"><title>${column.label()}</title></rect></a>@endfor
    </svg>
    <div class="x">@for(String label : chart.xLabels())<span>${label}</span>@endfor</div>
  </figure>
</div>
