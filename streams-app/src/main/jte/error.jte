@import io.embertap.page.*
@param Frame frame
@param Integer status
@param String message
!{String title = status == 404 ? "Not found" : status == 401 ? "Log in" : status == 503 ? "One moment" : "That did not work";}
@template.layout(frame = frame, title = title, live = status == 503, content = @`
  <div id="page" data-part>
    <section class="card empty">
      <h1>${title}</h1>
      <p>${PageFormat.sentence(message)}.</p>
      @if(status == 404)<p>Runs and findings are kept only for a time. <a href="${frame.root()}">See the fleet</a>.</p>@endif
    </section>
  </div>
`)
