import pytest

from core.errors import AgentError
from core.plugins.program import Program


def test_settings_are_read_without_running_the_file(tmp_path):
    path = tmp_path / "mine.py"
    signature = "self, arms, rng, c=-2.5, name='x', m=3, root=2**0.5, *, keen=True"
    path.write_text(f"raise SystemExit\nclass Agent:\n def __init__({signature}): ...", encoding="utf-8-sig")
    assert Program.read(path).defaults == (("c", -2.5), ("m", 3), ("keen", True))


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"#" * 1_000_001, "larger than 1 MB"), (b"\n\n\n# caf\xe9\nclass Agent: ...", "UTF-8")],
    ids=["large", "latin-1"],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, content, reason):
    (tmp_path / "mine.py").write_bytes(content)
    with pytest.raises(AgentError, match=rf"mine\.py: .*{reason}"):
        Program.read(tmp_path / "mine.py")
