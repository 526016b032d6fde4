"""Runs the examples of docs/python.md."""

import doctest
import unittest
from pathlib import Path

from support import spark_session


class Manual(unittest.TestCase):
    def test_the_examples_give_what_they_show(self):
        spark_session()
        path = Path(__file__).parents[2] / "docs" / "python.md"
        failed, attempted = doctest.testfile(str(path), module_relative=False)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 20)
