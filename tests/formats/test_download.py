import errno
import hashlib
import os
import random

import pytest

from annorisk.errors import InputError
from annorisk.formats.download import download
from annorisk.problems import explaining_full_disk
from loopback import Cut, Loopback

DATA = random.Random(1).randbytes(100_000)
SHA256 = hashlib.sha256(DATA).hexdigest()
NAME = "track.bed.gz"


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served").mkdir()
    (tmp_path / "served" / NAME).write_bytes(DATA)
    with Loopback(tmp_path / "served") as server:
        yield server


@pytest.fixture
def target(tmp_path):
    return tmp_path / "fetched" / NAME


def fetch(server, target, sha256=None, pauses=(0, 0)):
    return download(f"{server.url}/{NAME}", target, sha256, pauses)


def interrupt(server, target, after):
    server.faults[NAME] = [Cut(after)]
    with pytest.raises(InputError, match=f"{after:,} bytes received are kept"):
        fetch(server, target, pauses=())
    assert not target.exists()


def test_a_download_is_checked_and_leaves_nothing_else(server, target):
    assert fetch(server, target, SHA256) == SHA256
    assert target.read_bytes() == DATA
    assert list(target.parent.iterdir()) == [target]


def test_a_full_disk_is_not_taken_for_a_bad_connection(server, target, monkeypatch):
    def copy_to_full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("annorisk.formats.download._copy", copy_to_full_disk)
    with pytest.raises(InputError, match="Free some space"), explaining_full_disk():
        fetch(server, target)
    assert len(server.requests) == 1


def test_any_number_of_cuts_is_survived_while_each_gets_further(server, target):
    server.faults[NAME] = [Cut(10_001)] * 7
    fetch(server, target)
    assert target.read_bytes() == DATA
    assert server.offsets(NAME) == list(range(0, 80_000, 10_000))


def test_a_later_run_goes_on_where_the_last_one_stopped(server, target):
    interrupt(server, target, 60_000)
    fetch(server, target, SHA256)
    assert target.read_bytes() == DATA
    assert server.offsets(NAME) == [0, 59_999]


def test_a_run_killed_after_the_last_byte_fetches_one_byte(server, target):
    interrupt(server, target, 60_000)
    target.with_name(f"{NAME}.part").write_bytes(DATA)
    fetch(server, target, SHA256)
    assert server.offsets(NAME) == [0, len(DATA) - 1]


@pytest.mark.parametrize("size", [len(DATA), 50_000, 150_000])
def test_halves_of_two_releases_are_never_joined(server, target, size):
    interrupt(server, target, 60_000)
    release = random.Random(2).randbytes(size)
    (server.folder / NAME).write_bytes(release)
    os.utime(server.folder / NAME, (1, 1))
    fetch(server, target)
    assert target.read_bytes() == release


@pytest.mark.parametrize("lacks", ["ranges", "stamps"])
def test_a_server_that_cannot_resume_safely_is_asked_from_the_start(server, target, lacks):
    setattr(server, lacks, False)
    server.faults[NAME] = [Cut(60_000)]
    fetch(server, target)
    assert target.read_bytes() == DATA
    assert server.offsets(NAME) == [0, 0]


def test_a_server_that_always_cuts_at_the_same_byte_is_given_up(server, target):
    server.ranges = False
    server.faults[NAME] = [Cut(60_000)] * 50
    with pytest.raises(InputError, match="cut at byte 60,000 of 100,000"):
        fetch(server, target)
    assert len(server.requests) == 3


def test_a_busy_server_is_asked_again(server, target):
    server.faults[NAME] = [503, 429]
    assert fetch(server, target) == SHA256


@pytest.mark.parametrize("status", [403, 404])
def test_a_refusal_is_final_and_names_the_address(server, target, status):
    server.faults[NAME] = [status]
    with pytest.raises(InputError, match=f"{server.url}/{NAME}: the server answers {status}"):
        fetch(server, target)
    assert len(server.requests) == 1
    assert not list(target.parent.iterdir())


def test_a_wrong_checksum_names_both_and_keeps_nothing(server, target):
    with pytest.raises(InputError, match=f"sha256 is {SHA256}, where the config expects {'0' * 64}"):
        fetch(server, target, "0" * 64)
    assert not list(target.parent.iterdir())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"\n<!DOCTYPE html><title>Sign in</title>", "a web page"),
        (b'<?xml version="1.0"?><Error><Code>NoSuchKey</Code></Error>', "a web page"),
        (b"", "an empty file"),
    ],
)
def test_what_is_no_data_is_refused_although_the_server_says_ok(server, target, body, cause):
    (server.folder / NAME).write_bytes(body)
    with pytest.raises(InputError, match=cause):
        fetch(server, target)
    assert not list(target.parent.iterdir())


def test_progress_is_shown(server, target, monkeypatch, capsys):
    monkeypatch.setattr("annorisk.progress.EVERY_SECONDS", 0)
    fetch(server, target)
    assert capsys.readouterr().err.splitlines()[-1].startswith(f"{NAME}: 100%")


def test_an_address_may_hold_spaces_and_accents(server, target):
    (server.folder / "mes données.tsv").write_bytes(DATA)
    assert download(f"{server.url}/mes données.tsv", target) == SHA256


def test_a_malformed_address_is_not_tried_again(server, target):
    with pytest.raises(InputError, match="no valid address"):
        download(f"{server.url}x/{NAME}", target)
