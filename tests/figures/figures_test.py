"""Compares quantiles and deviations with Python's exact arithmetic: figures_test.py MRCLEAN"""

import csv
import decimal
import io
import random
import statistics
import subprocess
import sys
import unittest
from decimal import Decimal
from fractions import Fraction

MRCLEAN = sys.argv.pop(1)
decimal.getcontext().prec = 200


def random_groups(dice):
    def value(digits, places, offset):
        return Decimal(dice.randrange(-(10**digits), 10**digits)).scaleb(-places) + offset

    groups = {}
    for number in range(300):
        digits = dice.choice([1, 3, 8, 17, 21])
        places = dice.choice([0, 2, 2, 9, 20])
        # A large offset under a small spread is what defeats sums of squares in floating point.
        offset = dice.choice([0, 0, 10**12])
        count = dice.choice([1, 2, 3, 4, 25, 200])
        groups[f"g{number}"] = [
            value(digits, dice.choice([places, places // 2]), offset) for _ in range(count)
        ]
    return groups


def figures(groups, calls, dice):
    rows = [f"{key},{value:f}\n" for key, values in groups.items() for value in values]
    dice.shuffle(rows)
    done = subprocess.run(
        [MRCLEAN, "run", "--columns", "k,x", "--group", "k", "--agg", calls, "-q"],
        input="".join(rows),
        capture_output=True,
        text=True,
        check=True,
    )
    return {key: results for key, *results in csv.reader(io.StringIO(done.stdout))}


def quantile(values, fraction):
    ordered = sorted(values)
    place = (len(ordered) - 1) * Decimal(fraction)
    low = ordered[int(place)]
    high = ordered[min(int(place) + 1, len(ordered) - 1)]
    return low + (high - low) * (place - int(place))


def rounded_as_quotient(number):
    places = max(12, 8 - number.adjusted()) if number else 0
    return number.quantize(Decimal(1).scaleb(-places))


class Figures(unittest.TestCase):
    def test_quantiles(self):
        dice = random.Random(1)
        groups = random_groups(dice)
        fractions = ["0", "0.01", "0.25", "0.9", "1"]
        calls = "median(x)," + ",".join(f"q{i}=quantile(x, {p})" for i, p in enumerate(fractions))
        found = figures(groups, calls, dice)
        self.assertEqual(found.keys(), groups.keys())
        for key, values in groups.items():
            expected = [statistics.median(values)] + [quantile(values, p) for p in fractions]
            self.assertEqual([Decimal(text) for text in found[key]], expected, key)

    def test_deviations(self):
        dice = random.Random(2)
        groups = random_groups(dice)
        found = figures(groups, "stddev(x)", dice)
        for key, values in groups.items():
            if len(values) == 1:
                self.assertEqual(found[key], [""])
                continue
            variance = statistics.variance(map(Fraction, values))
            root = (Decimal(variance.numerator) / variance.denominator).sqrt()
            self.assertEqual(Decimal(found[key][0]), rounded_as_quotient(root), key)


unittest.main()
