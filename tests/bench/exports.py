"""Everyday jobs on files as portals and instruments write them, and on the rarer formats."""

from dataclasses import replace

from everyday_job import LINES, QUOTED, compressed, job, profile_job, read, sales
from jobs import Job

_PORTAL = (
    "key created closed agency agency_name complaint descriptor location_type zip address street "
    "cross_street landmark facility status due resolution board parcel borough x y channel park "
    "vehicle bridge fine latitude longitude location"
)
_HALF_DAYS = "%m/%d/%Y %I:%M:%S %p"
_TABS = r"delim='\t', quote='', escape=''"


def _portal(dialect: str = QUOTED, **types: str) -> str:
    return read(_PORTAL.split(), "in", dialect, **types)


def _ledger(dialect: str = QUOTED, **types: str) -> str:
    return read(["id", "day", "account", "amount", "units", "rate"], "in", dialect, **types)


def _notes(dialect: str) -> str:
    return read(["id", "town", "stars", "note"], "in", dialect, stars="INT")


def _cents(column: str) -> str:
    return f"replace({column}[2:], ',', '')::DECIMAL(9,2) * 100"


_PORTAL_TIMES = f"""SELECT key, strftime(created, '%Y-%m-%d %H:%M:%S')
    FROM {_portal(f"{QUOTED}, timestampformat='{_HALF_DAYS}'", created="TIMESTAMP")}"""
_ALIGNED = f"""SELECT rtrim(line[:10]), count(*), max(line[30:37]::DOUBLE), sum(line[39:46]::DECIMAL(4,1) * 10)
    FROM {LINES} WHERE line LIKE 'ST%' GROUP BY 1"""
_GOOD_NOTES = "--where 'stars >= 4'"

EXPORTS = dict(
    [
        job(
            "portal",
            "portal-filter",
            "--where 'latitude > 40.7 and longitude < -73.5'",
            f"FROM {_portal()} WHERE latitude::DOUBLE > 40.7 AND longitude::DOUBLE < -73.5",
        ),
        job(
            "portal",
            "portal-group",
            "--group borough,agency --agg 'count(),n=sum(amount(fine) * 100),max(x * 1)'",
            f"""SELECT borough, agency, count(*), sum({_cents("fine")}), max(replace(x, ',', '')::INT)
                FROM {_portal()} GROUP BY borough, agency""",
        ),
        job(
            "portal",
            "am-pm",
            """--set 'created=format_time(created, "%F %T")' --select key,created""",
            _PORTAL_TIMES,
        ),
        job(
            "portal",
            "time-pattern",
            f"""--set 'created=time(created, "{_HALF_DAYS}")' --select key,created""",
            _PORTAL_TIMES,
        ),
        job(
            "portal",
            "fill-down",
            "--window 'due=fill_down(due)'",
            f"SELECT * REPLACE (last_value(due IGNORE NULLS) OVER (ROWS UNBOUNDED PRECEDING) AS due) FROM {_portal()}",
        ),
        ("portal-profile", profile_job("portal")),
        job(
            "ledger",
            "money",
            "--group account --agg 'n=sum(amount(amount) * 100)'",
            f"SELECT account, sum({_cents('amount')}) FROM {_ledger()} GROUP BY account",
        ),
        job(
            "ledger",
            "grouped-digits",
            "--group account --agg 'sum(units)'",
            f"SELECT account, sum(replace(units, ',', '')::INT) FROM {_ledger()} GROUP BY account",
        ),
        job(
            "ledger",
            "long-decimals",
            "--where 'rate > 90.5' --select id",
            f"SELECT id FROM {_ledger(rate='DOUBLE')} WHERE rate > 90.5",
        ),
        job(
            "ledger",
            "month-names",
            """--set 'day=format_time(day, "%F")' --select id,day""",
            f"""SELECT id, day FROM {_ledger(f"{QUOTED}, dateformat='%d %b %Y'", day="DATE")}""",
        ),
        job(
            "aligned",
            "aligned",
            "--from ws --group station --agg 'count(),max(t),n=sum(wind * 10)'",
            _ALIGNED,
        ),
        job(
            "aligned",
            "fixed-width",
            "--columns station@1-10,t@30-37,wind@39-46 --header --group station "
            """--agg 'count(),max(t),n=sum(wind * 10)' --set 'station=trim(station)'""",
            _ALIGNED,
        ),
        job(
            "sales",
            "many-files",
            "--from csv --group city --agg 'count(),sum(quantity)'",
            f"SELECT city, count(*), sum(quantity) FROM {sales('in/*', quantity='INT')} GROUP BY city",
        ),
        job(
            "sales:stray-quotes",
            "stray-quotes",
            "--where 'quantity >= 8' --select id,price",
            f"SELECT id, price FROM {sales(quantity='INT')} WHERE quantity >= 8",
        ),
        job(
            "notes:two-bars",
            "long-separator",
            f"--delimiter '||' --out-delimiter , {_GOOD_NOTES}",
            f"""FROM {_notes("delim='||', quote='', escape=''")} WHERE stars >= 4""",
        ),
        job(
            "notes:backslashes",
            "backslash",
            f"--backslash {_GOOD_NOTES}",
            rf"SELECT * REPLACE (replace(note, '\t', chr(9)) AS note) FROM {_notes(_TABS)} WHERE stars >= 4",
        ),
        job(
            "notes:latin-1",
            "encoding",
            f"--encoding latin1 {_GOOD_NOTES}",
            f"""FROM {_notes(f"{_TABS}, encoding='latin-1'")} WHERE stars >= 4""",
        ),
        job(
            "events:json-array",
            "json-array",
            """--where 'kind == "click"' --select id,at""",
            """SELECT id, "at" FROM read_json('in', format='array', columns={id: 'BIGINT', "at": 'VARCHAR', kind: 'VARCHAR'}) WHERE kind = 'click'""",
        ),
        job("sales", "gzip", "", f"FROM {sales()}", "(FORMAT csv, HEADER false, COMPRESSION gzip)"),
        job(
            "notes",
            "out-backslash",
            "",
            f"FROM {_notes(_TABS)}",
            f"(FORMAT csv, HEADER false, {_TABS.replace('=', ' ')})",
        ),
        job(
            "sales",
            "partitions",
            "--partition-by status",
            f"FROM {sales()}",
            "(FORMAT csv, HEADER false, PARTITION_BY status)",
        ),
        # The peers only filter. They keep no list of what they drop.
        job(
            "sales",
            "rejects",
            "--check 'quantity < 8' --rejects rejects",
            f"FROM {sales(quantity='INT')} WHERE quantity < 8",
        ),
        job(
            "sales",
            "changes",
            """--set 'status=recode(status, "paid", "due")' --changes changes""",
            "",
        ),
    ]
)


def _only(peer: str, both: Job) -> Job:
    return replace(both, peers={peer: both.peers[peer]})


def _adjust() -> None:
    """The jobs that differ from the pattern above."""
    EXPORTS["many-files"] = replace(EXPORTS["many-files"], files=168)
    EXPORTS["gzip"] = compressed(EXPORTS["gzip"], "gz", "gzip -dc")
    # Polars takes no separator of two characters, and reads a stray quote as one that opens.
    for name in ("long-separator", "stray-quotes"):
        EXPORTS[name] = _only("DuckDB", EXPORTS[name])
    # No peer lists the cells that it changes.
    EXPORTS["changes"] = replace(EXPORTS["changes"], peers={})
    escaping = EXPORTS["out-backslash"]
    ours = replace(
        escaping.mrclean, text=escaping.mrclean.text.replace("--to csv", "--out-backslash")
    )
    EXPORTS["out-backslash"] = replace(escaping, mrclean=ours)


_adjust()
