spark_home=@@SPARK_HOME@@
[[ -n $spark_home && -d $spark_home/jars ]] || give_up "no Spark is at '$spark_home'"
conf=${SPARK_CONF_DIR:-$spark_home/conf}
mkdir -p "$conf" && touch "$conf/spark-defaults.conf" || give_up "$conf cannot be written"
defaults=$(readlink -f "$conf/spark-defaults.conf")

begin='# Embertap begins. These lines win over those above. Delete them to back out.'
end='# Embertap ends.'
awk -v begin="$begin" -v end="$end" '$0 == begin { ours = 1 } !ours; $0 == end { ours = 0 } END { exit ours }' \
  "$defaults" >"$work/others" || give_up "$defaults cannot be copied, or lacks the line '$end'"

# A setting's last value, which may go on over several lines.
current() {
  awk -v key="$1" '
    { sub(/\r$/, ""); sub(/^[ \t]+/, "") }
    line == "" && /^[#!]/ { next }
    /\\$/ { line = line substr($0, 1, length($0) - 1); next }
    { line = line $0; rest = substr(line, length(key) + 1) }
    index(line, key) == 1 && rest ~ /^([ \t=:]|$)/ { sub(/^[ \t]*[=:]?[ \t]*/, "", rest); value = rest }
    { line = "" }
    END { sub(/[ \t]+$/, "", value); print value }' "$work/others"
}

assign() {
  printf '%s %s\n' "$1" "$2"
}

append() {
  local list items item
  list=$(current "$1")
  IFS=, read -ra items <<<"$2"
  for item in "${items[@]}"; do
    [[ ,${list//[[:space:]]/}, == *,"$item",* ]] || list=${list:+$list,}$item
  done
  assign "$1" "$list"
}

shuffle_manager() {
  # A shuffle service of Spark 2 refuses executors with any manager but Spark's.
  if [[ $(current spark.shuffle.useOldFetchProtocol) == [Tt][Rr][Uu][Ee] ]]; then
    echo "embertap: spark.shuffle.useOldFetchProtocol is set, so $1 is left alone" >&2
    return
  fi
  case $(current "$1") in
    '' | sort | "$2") assign "$1" "$2" ;;
    *) echo "embertap: $1 is set already, and is left alone" >&2 ;;
  esac
}

# YARN's containers get Spark's jars from an archive or a list, if one is named, and then never see this machine's.
archive=$(current spark.yarn.archive)
if [[ -n $archive ]]; then
  case $archive in
    /* | file:* | local:*) ln -s "/${archive#*/}" "$work/archive" ;;
    *) hdfs dfs -get "$archive" "$work/archive" ;;
  esac
  { grep -aq embertap-listener.jar "$work/archive" || tar -tf "$work/archive" | grep embertap-listener.jar; } &>/dev/null ||
    give_up "YARN's containers get their jars from $archive, in which embertap-listener.jar was not found. Add it there first"
fi

{
  echo "$begin"
  if [[ -z $archive && -n $(current spark.yarn.jars) ]]; then
    append spark.yarn.jars "$(readlink -f "$spark_home/jars")/embertap-listener.jar"
  fi
@@SETTINGS@@
  echo "$end"
} >"$work/ours" || give_up "the temporary directory is full"

place_in "$spark_home/jars"
cp -p "$defaults" "$defaults.new" && cat "$work/others" "$work/ours" >"$defaults.new" && mv -f "$defaults.new" "$defaults" ||
  give_up "$defaults cannot be written"
echo "embertap: installed"
