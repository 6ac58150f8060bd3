import numpy as np
import pytest

import banditgui
from core.engine.jobs import Job, run_jobs
from core.errors import AgentError
from core.stopping import Cancelled, stopping_by


def test_its_own_estimates_are_shown_as_q(own):
    (played,) = banditgui.trace(own(learn="self.estimates = np.array([7, 8, 9])")).values()
    assert np.array_equal(played.tables["Q"][:2], [[0, 0, 0], [7, 8, 9]])


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ({"learn": "1 / 0"}, "line 9: ZeroDivisionError"),
        ({"choose": "return random.choice([])"}, "line 7: IndexError"),
        ({"choose": "sys.exit(3)"}, "line 7: SystemExit"),
        ({"choose": "return self.choose(t)"}, "line 7: RecursionError"),
        ({"choose": "return 3"}, r"line 7: choose\(\) returned 3, but .* 0 to 2"),
        ({"choose": "return -1"}, "line 7: .* returned -1"),
        ({"choose": "pass"}, "line 6: .* returned None"),
        ({"choose": "while True: t += 1"}, "line 7: .*endless loop"),
        ({"learn": "time.sleep(60)"}, "line 9: still running"),
        ({"learn": "1 / 0", "steps": 1}, "line 9: ZeroDivisionError"),
        ({"choose": "os._exit(1)"}, "process ended during choose"),
        ({"choose": "return ("}, r"line \d: SyntaxError"),
        ({"source": "import no_such_module\nclass Agent: ..."}, "line 1: ModuleNotFoundError"),
        ({"source": "class Agent: ..."}, "TypeError"),
        ({"source": "class Other: ..."}, "has no `class Agent`"),
        ({"source": "\0"}, ""),
    ],
)
def test_a_fault_is_reported_with_its_line(own, code, message):
    with pytest.raises(AgentError, match=rf"mine\.py.*{message}"):
        banditgui.run(own(**code))


def test_a_stuck_agent_can_be_cancelled(own, tmp_path):
    stuck = tmp_path / "stuck"

    def check_stop():
        if stuck.exists():
            raise Cancelled

    with pytest.raises(Cancelled), stopping_by(check_stop):
        list(run_jobs([Job.of(own(f"while True: open({str(stuck)!r}, 'w').close()"))]))
