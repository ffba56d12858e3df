@import io.embertap.page.DataTable
@import java.util.List
@param List<DataTable.Bar> bars
<svg class="bar" aria-hidden="true">
  @for(DataTable.Bar bar : bars)<rect class="${bar.tone()}" x="${bar.x()}" width="${bar.width()}" height="100%" rx="2"></rect>@endfor
</svg>
