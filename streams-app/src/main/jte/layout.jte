@import gg.jte.Content
@import io.embertap.page.*
@import java.util.Locale
@param Frame frame
@param String title
@param String section = ""
@param boolean live = false
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="referrer" content="no-referrer">
  <meta http-equiv="Content-Security-Policy" content="${Pages.CONTENT_POLICY}">
  <title>${title} · Embertap</title>
  <link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Ccircle cx='8' cy='8' r='6' fill='%23e8590c'/%3E%3C/svg%3E">
  <style>$unsafe{Pages.STYLE}</style>
</head>
<body data-live="${String.valueOf(live && frame.served())}">
<header class="top">
  @if(frame.served())
    <a class="brand" href="${frame.root()}">Embertap</a>
    <nav aria-label="Pages">
      @for(String name : Pages.SECTIONS)<a href="${frame.root()}${name.equals("Fleet") ? "" : name.toLowerCase(Locale.ROOT)}" aria-current="${name.equals(section) ? "page" : null}">${name}</a>@endfor
    </nav>
    @if(live)<span id="pulse" role="status"></span>@endif
  @else
    <span class="brand">Embertap</span>
  @endif
</header>
<main>
  <div id="trouble" data-part>
    @if(frame.trouble() != null)
      <p class="notice">Embertap is not processing events, so this may be out of date: ${frame.trouble()}</p>
    @endif
    @for(var watch : frame.failingWatches().entrySet())
      <p class="notice">The watch of cluster <bdi>${watch.getKey()}</bdi> is failing (${watch.getValue()}), so stalls there can only be suspected. <a href="${frame.root()}runbooks/embertap_watch_failing.md">What to do</a></p>
    @endfor
  </div>
  ${content}
</main>
<script>$unsafe{Pages.SCRIPT}</script>
</body>
</html>
