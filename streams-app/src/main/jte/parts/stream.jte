@import io.embertap.page.*
@param StreamFigures stream
<section class="card stream">
  <h2><span>Stream <bdi>${stream.name()}</bdi> <span class="badge ${PageFormat.word(stream.stream().status())}">${PageFormat.word(stream.stream().status())}</span></span></h2>
  @template.parts.stats(stream.stats())
  <div class="pair">@for(ColumnChart chart : stream.charts())@template.parts.columns(chart)@endfor</div>
</section>
