# shellcheck shell=bash
# What every command of a transcript begins with.
set -o pipefail
export LC_ALL=C PATH="${MRCLEAN%/*}:$PATH" DATA=$SOURCE/testdata

# rows LINE...
rows() { printf '%s\n' "$@"; }

# repeat COUNT LINE
repeat() { head -n "$1" < <(yes -- "$2"); }

# counted ARGUMENT...: runs mrclean, then shows the counts of its report that are not zero.
counted() {
  local status=0
  rm -f "$SCRATCH/report"
  mrclean "$@" --report "$SCRATCH/report" || status=$?
  sed -E 's/"reasons":|"[a-z]+":0,|[{}"]//g; s/,$//; s/:/ /g; s/,/, /g' "$SCRATCH/report"
  return "$status"
}

# lost ARGUMENT...: runs mrclean, and shows only the line, reason and column of each lost record.
lost() {
  mrclean "$@" -o /dev/null --max-rejects 100% --rejects /dev/stdout |
    jq -r '[.line, .reason, (.column // empty | tojson)] | join(" ")'
}

# trip [COLUMN=VALUE]...: a row for the bike task.
trip() {
  local trip=1 start='3/14/2021 9:05' end='3/14/2021 9:30' bike=42 from=Quay to=Mill city=Oslo
  local start_lon=10.75 start_lat=59.91 end_lon=10.5 end_lat=59.925 IFS=$'\t'
  (($# == 0)) || local "$@"
  local row=("$trip" "$start" "$end" "$bike" "$from" "$to" "$city" "$start_lon" "$start_lat"
    "$end_lon" "$end_lat")
  rows "${row[*]}"
}

# short DATE READING, isd DATE READING: a line for the ncdc task, such as `isd 19840229 -01231`.
short() { printf '0000123456%05d%s%022d%s\n' 78901 "$1" 0 "$2"; }
isd() { printf '9999654321%05d%s%064d%s%012d\n' 10987 "$1" 0 "$2" 0; }

# await COMMAND...: returns once it succeeds.
await() { until "$@" >/dev/null 2>&1; do sleep 0.01; done; }
