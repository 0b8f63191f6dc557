"""Each of the five tasks gives on Spark what it gives on one machine."""

import gzip

import samples
from spark_case import CLUSTER, HERE, SparkCase, spark

TESTDATA = HERE.parents[1] / "testdata"


class Tasks(SparkCase):
    def test_bike_with_one_huge_city_when_every_first_attempt_fails(self):
        self.write("trips", samples.trips(20_000))
        options = spark(CLUSTER, "512k", self.fault("first attempts"))
        self.assertEqual(len(self.compare(["bike", "trips"], options)), 6)
        self.assertGreater(self.faults_struck(), 10)

    def test_weather_from_lines_an_array_and_gzip(self):
        objects = samples.weather(15_000)
        self.write("in/a", "\n".join([*objects[:7000], "{broken", *objects[:2000]]).encode())
        self.write("in/b", ("[" + ",\n".join(objects[5000:12_000]) + "]").encode())
        self.write("in/c/d", gzip.compress("\n".join(objects[10_000:]).encode(), 0))
        self.write("in/_SUCCESS", b"not an input")
        self.assertGreater(len(self.compare(["weather", "in"], spark())), 1)

    def test_lines_to_compressed_parts(self):
        self.write("text", samples.lines(100_000))
        self.write("empty", b"")
        files = self.compare(["lines", "empty", "text"], spark(), ending=".gz")
        self.assertEqual(list(files)[:3], ["part-00000.gz", "part-00001.gz", "part-00002.gz"])

    def test_ncdc(self):
        self.write("in", gzip.decompress((TESTDATA / "hadoop/ncdc.in.gz").read_bytes()) * 4)
        self.compare(["ncdc", "in", "--by", "year,month", "--stat", "max,mean,count"], spark())

    def test_phone_keeps_the_first_carrier_of_all_splits(self):
        self.write("in", gzip.decompress((TESTDATA / "hadoop/phone.in.gz").read_bytes()) * 2)
        self.compare(["phone", "in", "--first-carrier"], spark(split="64k"))
