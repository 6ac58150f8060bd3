import os
import time
from contextlib import suppress

import psutil
import pytest

import banditgui
from core.errors import AgentError
from core.plugins import remote_policy

posix_only = pytest.mark.skipif(os.name != "posix", reason="forks and shells")


def has_ended(pid):
    """A kill takes a moment, and an orphan waits for the system to collect it."""
    with suppress(psutil.NoSuchProcess):
        for _ in range(3000):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.01)
        else:
            return False
    return True


def test_an_agent_that_hoards_memory_gets_a_message(own, monkeypatch):
    monkeypatch.setattr(remote_policy, "MEMORY_LIMIT", 3e8)
    with pytest.raises(AgentError, match=r"mine\.py: it uses over 0\.3 GB of memory"):
        banditgui.run(own(init="self.kept = []", learn="self.kept.append(b'x' * 20_000_000)", steps=90))


@posix_only
def test_an_agent_that_forks_gets_a_message(own):
    with pytest.raises(AgentError, match=r"mine\.py, line 9: .*may not fork"):
        banditgui.run(own(learn="os.fork()"))


@pytest.mark.parametrize("part", ["top", "init", "learn"])
def test_a_program_that_it_leaves_running_is_named_and_ended(own, tmp_path, part):
    started = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'], start_new_session=True)"
    noted = tmp_path / "pid"
    with pytest.raises(AgentError, match=r"mine\.py: it left another program running"):
        banditgui.run(own(**{part: f"open({str(noted)!r}, 'w').write(str({started}.pid))"}))
    assert has_ended(int(noted.read_text()))


@posix_only
def test_a_program_that_a_shell_left_in_the_background_ends_with_the_job(own, tmp_path):
    noted = tmp_path / "pid"
    banditgui.run(own(init=f"""os.system("sleep 60 & echo $! > '{noted}'")""", steps=1))
    assert has_ended(int(noted.read_text()))


def test_it_may_run_a_program_and_wait_for_it(own):
    asked = "int(subprocess.check_output([sys.executable, '-c', 'print(2)']))"
    assert banditgui.run(own(f"return {asked}", steps=2)).agents["mine"].optimal.all()
