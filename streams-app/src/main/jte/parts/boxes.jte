@import io.embertap.page.DeadlockDrawing
@import java.util.List
@param List<DeadlockDrawing.Box> boxes
<div class="boxes">
  @for(DeadlockDrawing.Box box : boxes)
    <div class="box ${box.victim() ? "victim" : ""}">
      <strong title="${box.fullName()}"><bdi>${box.name()}</bdi></strong>
      <span>${box.first()}</span>
      <span>${box.second()}</span>
      @if(box.victim())<em>The one to stop</em>@endif
    </div>
  @endfor
</div>
