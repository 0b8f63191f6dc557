"""Compares times, zones, hashes and decoding with Python's, on seeded values."""

import calendar
import csv
import hashlib
import hmac
import io
import random
import subprocess
import sys
import unittest
from datetime import UTC, datetime, timedelta, timezone
from urllib.parse import quote_plus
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


SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
MONTHS = {"month": 1, "year": 12}


def moved(time, count, unit):
    if unit in SECONDS:
        return time + timedelta(seconds=count * SECONDS[unit])
    year, month = divmod(time.year * 12 + time.month - 1 + count * MONTHS[unit], 12)
    return time.replace(year, month + 1, min(time.day, calendar.monthrange(year, month + 1)[1]))


def units_between(start, end, unit):
    if unit in SECONDS:
        whole = abs(end - start) // timedelta(seconds=SECONDS[unit])
        return whole if end >= start else -whole
    count, step = 0, 1 if end >= start else -1
    while (end - moved(start, count + step, unit)) * step >= timedelta():
        count += step
    return count


def times_near_month_ends(dice, count=400):
    for time in random_times(dice, count):
        first = time.replace(dice.randint(2019, 2021), day=1, hour=dice.choice([0, 23]), minute=0)
        yield first.replace(second=0) + timedelta(days=dice.randint(-3, 1))


class Arithmetic(unittest.TestCase):
    def test_add_time(self):
        dice = random.Random(5)
        times = list(times_near_month_ends(dice))
        for unit in SECONDS | MONTHS:
            counts = [
                dice.randint(-99, 99) / 4 if unit in SECONDS else dice.randint(-30, 30)
                for _ in times
            ]
            cases = list(zip(times, counts, strict=True))
            self.assertEqual(
                computed(
                    [f"{time.isoformat()}|{count}" for time, count in cases],
                    f'add_time(split(t, "|", 1), split(t, "|", 2), "{unit}")',
                ),
                [written(moved(time, count, unit)) for time, count in cases],
            )

    def test_time_between(self):
        dice = random.Random(6)
        pairs = list(zip(times_near_month_ends(dice), times_near_month_ends(dice), strict=True))
        pairs += [(start.replace(tzinfo=None), end.replace(tzinfo=None)) for start, end in pairs]
        texts = [f"{start.isoformat()}|{end.isoformat()}" for start, end in pairs]
        for unit in SECONDS | MONTHS:
            self.assertEqual(
                computed(texts, f'time_between(split(t, "|", 1), split(t, "|", 2), "{unit}")'),
                [str(units_between(start, end, unit)) for start, end in pairs],
            )

    def test_quarters(self):
        times = list(random_times(random.Random(7), 200))
        quarters = [f"{time.year}Q{(time.month + 2) // 3}" for time in times]
        self.assertEqual(computed(times, 'format_time(t, "%YQ%q")'), quarters)
        self.assertEqual(
            computed(quarters, 'format_time(time(t, "%YQ%q"), "%-m")'),
            [str(time.month - (time.month - 1) % 3) for time in times],
        )


class Encodings(unittest.TestCase):
    def setUp(self):
        dice = random.Random(8)
        self.texts = ["x" + "".join(dice.choices("ab+% /é北", k=size)) for size in range(200)]

    def test_sha256(self):
        data = [text.encode() for text in self.texts]
        self.assertEqual(
            computed(self.texts, "sha256(t)"), [hashlib.sha256(each).hexdigest() for each in data]
        )
        self.assertEqual(
            computed(self.texts, 'sha256(t, "key")'),
            [hmac.digest(b"key", each, "sha256").hex() for each in data],
        )
        self.assertEqual(
            computed(self.texts, 'sha256("text", t)'),
            [hmac.digest(each, b"text", "sha256").hex() for each in data],
        )

    def test_url_decode(self):
        self.assertEqual(computed(map(quote_plus, self.texts), "url_decode(t)"), self.texts)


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
