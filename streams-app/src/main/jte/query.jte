@import io.embertap.profile.Status
@import io.embertap.page.*
@param Frame frame
@param QueryPage page
!{var query = page.query; var run = page.detail.app();}
@template.layout(frame = frame, title = "Query " + query.sqlId() + " of " + run.title(), section = "Fleet", live = query.status() == Status.RUNNING, content = @`
  <div id="page" data-part>
    <header class="heading">
      <h1><bdi>${page.title()}</bdi> <span class="badge ${PageFormat.word(query.status())}">${PageFormat.word(query.status())}</span></h1>
      <p class="note">Query ${query.sqlId()} of <a href="${frame.app(run.runId())}#queries"><bdi>${run.title()}</bdi></a> · started ${PageFormat.time(query.submissionTime())}</p>
    </header>
    @template.parts.query(frame, page)
  </div>
`)
