@import io.embertap.page.Stat
@import java.util.List
@param List<Stat> stats
<dl class="stats">
  @for(Stat stat : stats)
    <div class="${stat.tone()}"><dt>${stat.label()}</dt><dd>${stat.value()}<small>${stat.note()}</small></dd></div>
  @endfor
</dl>
