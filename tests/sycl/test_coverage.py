"""Every appending call has a tested method in <zefill/sycl.hpp>, and the docs show tested code."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


def names(pattern, *paths):
    return set(re.findall(pattern, "".join(path.read_text() for path in paths)))


APPENDING = names(
    r"ze_result_t\s+zefill_(\w+)\([^;{)]*ze_command_list_handle_t",
    *ROOT.glob("include/zefill/*.h"),
)


class Coverage(unittest.TestCase):
    def test_each_call_has_a_method_that_calls_it(self):
        method = r"sycl::event\s+(\w+)\([^;]*run\(\s*zefill_\1,"
        self.assertIn("zero_out", APPENDING)
        self.assertEqual(names(method, ROOT / "include/zefill/sycl.hpp"), APPENDING)

    def test_each_method_is_compared_with_its_call(self):
        compared = names(r"check\(\s*OPERATION\((\w+)\)", ROOT / "tests/sycl/test_header.cpp")
        self.assertEqual(compared, APPENDING)

    def test_the_porting_page_shows_only_calls_that_run(self):
        page = (ROOT / "docs/porting.md").read_text()
        shown = re.findall(r"`((?:fills\.|\{\.|gain |std::min|\(in |columns |kh ).*?)`", page)
        shown += ";".join(re.findall(r"```cpp\n(.*?)```", page, re.DOTALL)).split(";")
        tested = "".join((ROOT / "tests/sycl/test_porting.cpp").read_text().split())
        self.assertGreater(len(shown), 20)
        for code in shown:
            self.assertTrue("".join(code.split()) in tested, code)


if __name__ == "__main__":
    unittest.main()
