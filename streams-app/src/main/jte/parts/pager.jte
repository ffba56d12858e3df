@import io.embertap.fleet.Slice
@import io.embertap.page.*
@param Slice<?> slice
@param Address address
<p class="pager">
  <span class="note">${PageFormat.count(slice.offset() + 1)}–${PageFormat.count(slice.offset() + slice.items().size())} of ${PageFormat.count(slice.total())}</span>
  @if(slice.previous() != null)<a class="button" rel="prev" href="${address.with("cursor", slice.previous()).toString()}">Previous</a>@endif
  @if(slice.next() != null)<a class="button" rel="next" href="${address.with("cursor", slice.next()).toString()}">Next</a>@endif
</p>
