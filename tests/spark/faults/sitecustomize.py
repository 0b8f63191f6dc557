"""Python loads this at its start on the executors of a test, which says in FAULT what goes wrong.

Each fault strikes once mrclean has done a task's work, so all that it made is there to be doubled.
It leaves a file in FAULT_LOG.
"""

import os
import signal
import subprocess
import time
from pathlib import Path

real_wait = subprocess.Popen.wait


def executor_process():
    """This Python was forked by a daemon, which the executor started."""
    return int(Path(f"/proc/{os.getppid()}/stat").read_text().rpartition(")")[2].split()[1])


def wait(self, timeout=None):
    status = real_wait(self, timeout)
    if "spark-worker" not in self.args:
        return status

    from pyspark import TaskContext

    task, fault, log = TaskContext.get(), os.environ["FAULT"], Path(os.environ["FAULT_LOG"])
    note = log / f"{task.stageId()}-{task.partitionId()}"
    if fault == "every attempt" or (fault == "first attempts" and task.attemptNumber() == 0):
        note.touch()
        self.returncode = 1
    elif fault == "who am I":
        from hadoop import start_jvm

        jvm, _ = start_jvm(b"<configuration/>")
        user = jvm.org.apache.hadoop.security.UserGroupInformation.getCurrentUser()
        note.write_text(user.getUserName())
    elif fault == "hang":
        note.touch()
        time.sleep(100)
    elif fault == "lost executor" and any(log.parent.glob(".spark.mrclean-*/*-0")):
        # Output has begun, so the shuffle files of all stages go with it.
        try:
            (log / "killed").touch(exist_ok=False)
        except FileExistsError:
            return status
        os.kill(executor_process(), signal.SIGKILL)
    return self.returncode


subprocess.Popen.wait = wait
