import threading

import pytest

from core.stopping import Cancelled, check_stop, stopping_by


def stop():
    raise Cancelled


def test_work_is_stopped_only_within_the_block_and_on_its_thread():
    elsewhere = []
    with stopping_by(stop):
        thread = threading.Thread(target=lambda: elsewhere.append(check_stop()))
        thread.start()
        thread.join()
        with pytest.raises(Cancelled):
            check_stop()
    check_stop()
    assert elsewhere == [None]
