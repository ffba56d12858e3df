@import io.embertap.page.*
@param Frame frame
@param Runbooks.Runbook runbook
@template.layout(frame = frame, title = runbook.title(), content = @`
  <article class="card prose">$unsafe{runbook.html()}</article>
`)
