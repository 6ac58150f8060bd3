import os
import stat

import pytest

from core.errors import ExperimentError
from core.io.writing import replacing, write_safely
from core.stopping import Cancelled


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "kept.toml"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ExperimentError, match=r"kept\.toml: cannot be written: No space left"):
        write_safely(path, "new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_folder_gets_a_message(tmp_path):
    with pytest.raises(ExperimentError, match="cannot be written"):
        write_safely(tmp_path / "gone" / "a.toml", "new")


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_saving_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.toml", tmp_path / "link.toml"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_safely(link, "new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o640)


def test_a_write_that_is_stopped_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "kept.csv"
    path.write_text("old")
    with pytest.raises(Cancelled), replacing(path, "utf-8") as file:
        file.write("half")
        raise Cancelled
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
