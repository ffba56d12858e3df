@import io.embertap.page.*
@param LineChart chart
<figure class="chart">
  <div class="y">@for(String label : chart.yLabels())<span>${label}</span>@endfor</div>
  <svg role="img" aria-label="${chart.description()}">
    <line class="grid" x1="0" x2="100%" y1="0" y2="0"></line>
    <line class="grid" x1="0" x2="100%" y1="50%" y2="50%"></line>
    <line class="grid" x1="0" x2="100%" y1="100%" y2="100%"></line>
    @for(LineChart.Trace trace : chart.traces())
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <polyline class="${trace.tone()} ${trace.filled() ? "area" : "line"}" points="${trace.points()}"></polyline>
      </svg>
      @if(!trace.filled())
        @for(LineChart.Spot spot : trace.spots())
          <circle class="${trace.tone()}" cx="${PageFormat.share(spot.x())}" cy="${PageFormat.share(1 - spot.y())}" r="4"><title>${spot.label()}</title></circle>
        @endfor
      @endif
    @endfor
  </svg>
  <div class="x">@for(String label : chart.xLabels())<span>${label}</span>@endfor</div>
  <figcaption>@for(LineChart.Trace trace : chart.traces())<span class="key ${trace.tone()}">${trace.name()}</span>@endfor</figcaption>
</figure>
