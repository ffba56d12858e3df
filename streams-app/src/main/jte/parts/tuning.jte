@import io.embertap.api.TuningDetail
@import io.embertap.page.*
@param TuningDetail tuning
<section class="card" id="tuning">
  <h2>Tuning</h2>
  @if(tuning.partitionSensitive())
    <p class="note">Tuning leaves this job's partitions, joins and number of executors alone. Its results depend on how its rows are partitioned, as a seeded sample or a generated id does.</p>
  @endif
  @for(var step : TuningText.latestFirst(tuning))
    <div class="change">
      <p><span class="badge ${TuningText.tone(step)}">${TuningText.verdict(step)}</span> ${TuningText.detail(step)} <span class="note">${PageFormat.time(step.at())}</span></p>
      <ul>
        @for(var setting : step.settings().entrySet())
          <li><code>${setting.getKey()}</code> <span class="note">${step.from().getOrDefault(setting.getKey(), "unset")} →</span> <strong>${setting.getValue()}</strong></li>
        @endfor
      </ul>
      <p class="note">${step.reason()}</p>
    </div>
  @endfor
</section>
