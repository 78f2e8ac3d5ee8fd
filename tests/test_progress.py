from queue import SimpleQueue
from types import SimpleNamespace

from annorisk import progress


def test_short_work_prints_nothing(capsys):
    assert list(progress.with_progress("abc", "Letters", "letters")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_long_work_prints_whole_lines_that_count_what_is_done(monkeypatch, capsys):
    monkeypatch.setattr(progress, "EVERY_SECONDS", 0)
    list(progress.with_progress(["ab", "cdef"], "Words", "letters", total=8, size=len, done=2))
    printed = capsys.readouterr().err
    assert "\r" not in printed
    assert [line.split()[:3] for line in printed.splitlines()] == [["Words:", "50%", "4/8"], ["Words:", "100%", "8/8"]]


def test_work_without_a_count_still_shows_that_it_goes_on(monkeypatch):
    lines = SimpleQueue()
    monkeypatch.setattr(progress, "LONGEST_SILENCE_SECONDS", 0.01)
    monkeypatch.setattr(progress, "sys", SimpleNamespace(stderr=SimpleNamespace(write=lines.put)))
    with progress.never_silent("fit_model"):
        assert lines.get(timeout=60).startswith("fit_model: still at work [")
