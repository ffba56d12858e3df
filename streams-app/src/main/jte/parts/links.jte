@import io.embertap.page.LinkTemplate
@import java.util.List
@param List<LinkTemplate.Link> links
@for(LinkTemplate.Link link : links)
  <a class="button outside" href="${link.url()}" rel="noreferrer">${link.title()}</a>
@endfor
