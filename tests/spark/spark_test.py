"""Runs jobs on real Spark, and compares them with one machine: spark_test.py BINARY [TEST...]"""

import sys
import unittest
from pathlib import Path

from failure_cases import Failures
from job_cases import Jobs
from join_cases import Joins
from spark_case import SparkCase, loopback_environment
from storage_cases import Storage
from task_cases import Tasks

# unittest runs the cases that it finds in this module.
__all__ = ["Failures", "Jobs", "Joins", "Storage", "Tasks"]

if __name__ == "__main__":
    SparkCase.binary = Path(sys.argv.pop(1)).resolve()
    SparkCase.environment = loopback_environment()
    unittest.main(verbosity=2)
