import pytest

from tests.banditgui.random_use import RandomUser


@pytest.mark.parametrize("seed", [0, 1])
def test_random_use_raises_nothing_leaves_no_stale_curve_and_shows_nothing_hidden(open_window, answers, tmp_path, seed):
    user = RandomUser(seed, tmp_path, answers)
    try:
        for _ in range(10):
            for _ in range(40):
                user.act()
            user.check_nothing_is_stale()
            user.check_an_export_hides_the_truth()
    finally:
        user.teacher.leave()
    assert user.curves_checked and user.pastes and user.hidden_views and user.hidden_exports
