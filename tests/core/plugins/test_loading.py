import pytest

import banditgui

COUNTING = {
    "a global": {"top": "n = 0", "choose": "global n; n += 1; return n % 3"},
    "a class attribute": {"init": "Agent.seen = []", "choose": "self.seen.append(t); return len(self.seen) % 3"},
    "a module beside it": {"top": "import tally", "choose": "tally.n += 1; return tally.n % 3"},
    "imported again in a method": {"top": "import tally", "choose": "import tally; tally.n += 1; return tally.n % 3"},
}


@pytest.mark.parametrize("code", COUNTING.values(), ids=COUNTING)
def test_no_run_sees_the_globals_of_another(own, tmp_path, code):
    (tmp_path / "tally.py").write_text("n = 0")
    experiment = own(**code, runs=5, steps=20)
    assert banditgui.run(experiment).agents["mine"].scores["regret"].tolist() == [19] * 5
    assert banditgui.trace(experiment, 2)["mine"].regret[-1] == 19


@pytest.mark.parametrize(
    ("file", "top"), [("core.py", "from core import BEST"), ("core/errors.py", "from core.errors import BEST")]
)
def test_a_students_own_core_is_the_one_imported(own, tmp_path, file, top):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("BEST = 2")
    assert banditgui.run(own("return BEST", top=top, runs=3)).agents["mine"].optimal.all()


def test_a_file_beside_it_does_not_hide_the_standard_library(own, tmp_path):
    (tmp_path / "colorsys.py").write_text("raise SystemExit")
    banditgui.run(own(top="import colorsys", steps=1))


def test_its_own_classes_can_be_pickled_in_every_run(own):
    banditgui.run(own(top="import pickle", learn="assert type(pickle.loads(pickle.dumps(self))) is Agent", runs=3))


def test_what_it_prints_as_it_loads_is_printed_once(own, capfd):
    banditgui.run(own(top="print('loaded')", runs=5, steps=1))
    assert capfd.readouterr().err == "loaded\n"


def test_a_file_that_is_dear_to_load_is_shared_and_says_so(own, capfd):
    banditgui.run(own(top="table = b'x' * 100_000_000", runs=100, steps=1))
    assert capfd.readouterr().err.count("mine.py is slow or large to load, so its runs share one copy") == 1
