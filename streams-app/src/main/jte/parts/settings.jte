@import java.util.Map
@param Map<String, String> settings
<dl class="facts settings">@for(var setting : settings.entrySet())<dt><code>${setting.getKey()}</code></dt><dd><code>${setting.getValue()}</code></dd>@endfor</dl>
