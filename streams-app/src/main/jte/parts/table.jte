@import io.embertap.page.DataTable
@param DataTable table
@param String whenEmpty
@if(table.rows().isEmpty())
  <p class="note">${whenEmpty}</p>
@else
  !{int first = table.hasBars() ? 2 : 1;}
  <table class="${table.style()}">
    <thead>
      <tr>@for(int column = 0; column < table.headings().size(); column++)<th class="${column < first ? "" : "figure"}">${table.headings().get(column)}</th>@endfor</tr>
    </thead>
    <tbody>
    @for(DataTable.Entry row : table.rows())
      <tr>
        <th scope="row">@if(row.link() == null)<bdi>${row.name()}</bdi>@else<a href="${row.link()}"><bdi>${row.name()}</bdi></a>@endif<small title="${row.detail()}">${row.detail()}</small></th>
        @if(table.hasBars())<td class="drawn">@template.parts.bars(row.bars())</td>@endif
        @for(int cell = 0; cell < row.cells().size(); cell++)
          <td class="figure" data-label="${table.headings().get(first + cell)}">${row.cells().get(cell)}</td>
        @endfor
      </tr>
    @endfor
    </tbody>
  </table>
  @if(!table.note().isEmpty())<p class="note">${table.note()}</p>@endif
@endif
