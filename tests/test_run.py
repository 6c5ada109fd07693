import os

from run import drop_stale_kernels


def test_an_edit_to_any_file_drops_the_kernels_compiled_before_it(tmp_path):
    times = {"a/kernel.py": 1, "a/old.nbi": 2, "a/old.1.nbc": 2, "b/rule.py": 3, "a/new.nbi": 4}
    for name, time in times.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time, time))
    drop_stale_kernels(tmp_path)
    assert {path.name for path in tmp_path.glob("*/*")} == {"kernel.py", "rule.py", "new.nbi"}
