@import io.embertap.driver.app.FindingType
@import io.embertap.finding.*
@import io.embertap.page.*
@import java.util.List
@param Frame frame
@param FindingsPage page
@template.layout(frame = frame, title = "Findings", section = "Findings", live = true, content = @`
  @template.parts.filters(action = frame.root() + "findings", filter = page.filter, choices = page.choices, more = @`
    @template.parts.select("state", "Any state", List.of("firing", "resolved"), page.filter.state())
    @template.parts.select("severity", "Any severity", Words.constants(List.of(Severity.values())), page.severity)
    @template.parts.select("type", "Any type", FindingType.ids().stream().sorted().toList(), page.type)
  `)
  <section class="card" id="findings" data-part>
    <h2>Findings</h2>
    @if(page.findings.items().isEmpty())
      <p class="note">There is no finding${page.filter.narrows() || !(page.type + page.severity).isEmpty() ? " that matches" : ""}.</p>
    @else
      @for(Finding finding : page.findings.items())@template.parts.findingRow(frame, finding, page.names(finding))@endfor
      @template.parts.pager(page.findings, page.address(frame))
    @endif
  </section>
`)
