"""Compares times, offsets and zones with Python's datetime and zoneinfo, on seeded values."""

import csv
import io
import random
import subprocess
import sys
import unittest
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

MRCLEAN = sys.argv.pop(1)
ZONES = [
    "America/New_York",
    "Europe/Berlin",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Pacific/Apia",
]


def run(values, *options):
    """The rows that a job makes of one column, t."""
    text = "t\tn\n" + "".join(f"{value}\t{i}\n" for i, value in enumerate(values))
    command = [MRCLEAN, "run", "-q", "--from", "tsv", "--to", "csv", "--max-rejects", "0", *options]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def computed(values, expression):
    return [row["x"] for row in run(values, "--set", f"x={expression}")]


def written(time):
    fraction = f".{time.microsecond:06}".rstrip(".0") if time.microsecond else ""
    return (
        time.replace(microsecond=0).isoformat(" ")[:19]
        + fraction
        + time.isoformat(timespec="seconds")[19:]
    )


def random_times(dice, count=2000):
    for _ in range(count):
        zone = timezone(timedelta(minutes=15 * dice.randint(-48, 56)))
        time = datetime.fromtimestamp(dice.randint(-(10**9), 4 * 10**9), zone)
        yield time.replace(microsecond=dice.choice([0, 0, 250000, dice.randrange(10**6)]))


def clocks_near_changes(zone):
    """Each quarter of an hour on the days when the zone's clocks change."""
    day = datetime(2009, 1, 1)
    while (day := day + timedelta(days=1)).year < 2013:
        if zone.utcoffset(day) != zone.utcoffset(day + timedelta(days=1)):
            yield from (day + timedelta(minutes=15 * i) for i in range(-96, 192))


class Times(unittest.TestCase):
    def test_each_spelling_keeps_its_offset(self):
        dice = random.Random(1)
        times = [time.replace(microsecond=0) for time in random_times(dice)]
        for pattern in [
            "%Y-%m-%dT%H:%M:%S%z",
            "%a, %d %b %Y %H:%M:%S %z",
            "%d.%m.%Y %H:%M:%S %z",
            "%B %-d, %Y %I:%M:%S %p %z",
            "%d-%b-%Y %H:%M:%S%z",
        ]:
            texts = [time.strftime(pattern) for time in times]
            self.assertEqual(computed(texts, "time(t)"), [written(time) for time in times])
            self.assertEqual(
                computed(texts, f'time(t, "{pattern}")'), [written(time) for time in times]
            )
            self.assertEqual(computed(texts, f'format_time(t, "{pattern}")'), texts)

    def test_offsets_give_instants(self):
        times = list(random_times(random.Random(2)))
        texts = [time.isoformat() for time in times]
        self.assertEqual(computed(texts, "time(t)"), [written(time) for time in times])
        seconds = [str(int(time.replace(microsecond=0).timestamp())) for time in times]
        self.assertEqual(computed(texts, 'format_time(t, "%s")'), seconds)
        self.assertEqual(
            [row["t"] for row in run(texts, "--sort", "t")], [t.isoformat() for t in sorted(times)]
        )
        ends = run(texts, "--agg", "a=min(time(t)),z=max(t)")
        self.assertEqual(ends, [{"a": written(min(times)), "z": written(max(times))}])
        later = run(texts, "--where", f't > "{texts[0]}"')
        self.assertEqual(
            [row["t"] for row in later], [t.isoformat() for t in times if t > times[0]]
        )

    def test_fractions_since_1970(self):
        dice = random.Random(3)
        counts = [dice.randint(10**6, 4 * 10**15) for _ in range(2000)]
        times = [datetime(1970, 1, 1) + timedelta(microseconds=count) for count in counts]
        for texts, pattern in [
            (counts, "%s%6f"),
            ([count * 1000 for count in counts], "%s%N"),
            ([f"{count // 10**6}.{count % 10**6:06}" for count in counts], "%s"),
        ]:
            self.assertEqual(
                computed(texts, f'time(t, "{pattern}")'), [written(time) for time in times]
            )

    def test_instants_in_zones(self):
        times = list(random_times(random.Random(4)))
        for name in ZONES:
            zone = ZoneInfo(name)
            near = [clock.replace(tzinfo=UTC) for clock in clocks_near_changes(zone)]
            self.assertEqual(
                computed([time.isoformat() for time in times + near], f'in_zone(t, "{name}")'),
                [written(time.astimezone(zone)) for time in times + near],
            )

    def test_skipped_and_repeated_hours(self):
        for name in ZONES:
            zone = ZoneInfo(name)
            clocks = [datetime(2020, 1, 1), *clocks_near_changes(zone)]
            self.assertEqual(
                computed(clocks, f'in_zone(t, "UTC", "{name}")'),
                [written(clock.replace(tzinfo=zone).astimezone(UTC)) for clock in clocks],
            )


if __name__ == "__main__":
    unittest.main()
