import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from unittest import mock

import jbind

SOURCE = pathlib.Path(__file__).resolve().parents[1]


def output(*command, **how):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **how).stdout


class PackageTest(unittest.TestCase):
    def test_plan_of_another_node(self):
        plan = jbind.plan(2, topology="mi250x", cpus=range(1, 16), gpus="4-5", options="mem:bind")
        self.assertEqual(jbind.Rank(0, 2, tuple(range(1, 8)), 7, (4,), ("hsi2",), (0,)),
                         plan.ranks[0])
        self.assertEqual("5", plan.ranks[1].env["ROCR_VISIBLE_DEVICES"])
        self.assertEqual(((), "bind", False), (plan.warnings, plan.memory_policy, plan.off))

    def test_errors_name_the_cause(self):
        self.assertRaisesRegex(jbind.Error, "'a; b' is not", jbind.plan, 1, topology="a; b")
        with mock.patch.dict(os.environ, PATH="/nowhere"):
            self.assertRaisesRegex(jbind.Error, "on PATH", jbind.plan, 1)

    def test_current_is_what_jbind_run_gave(self):
        self.assertIsNone(jbind.current())
        seen = output("jbind", "run", sys.executable, "-c", "import jbind; print(jbind.current())")
        self.assertEqual(f"{jbind.plan(1).ranks[0]}\n", seen)

    def test_pip_installs_it_and_the_manuals_example_runs(self):
        page = (SOURCE.parent / "docs/sharing.md").read_text()
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(SOURCE, f"{scratch}/python")
            how = {"cwd": scratch, "env": {**os.environ, "PYTHONPATH": f"{scratch}/site"}}
            output(sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation",
                   "--no-cache-dir", "--root-user-action=ignore", "--target=site", "./python",
                   **how)
            self.assertTrue(os.path.exists(f"{scratch}/site/jbind/py.typed"))
            version = output("jbind", "--version").split()[1]
            self.assertTrue(os.path.exists(f"{scratch}/site/jbind-{version}.dist-info"))
            example = re.search("(?s)```python\n(.*?)```", page)[1]
            pathlib.Path(scratch, "example.py").write_text(example)
            printed = output(sys.executable, "example.py", **how)
        self.assertRegex(printed, r"\A\(4,\)\n(task \d ran as rank [01], with .*\n){5}\Z")
