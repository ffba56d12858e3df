@import java.util.List
@param String name
@param String any
@param List<String> values
@param String chosen
<select name="${name}" aria-label="${any}">
  <option value="">${any}</option>
  @for(String value : values)<option value="${value}" selected="${value.equals(chosen)}">${value}</option>@endfor
</select>
