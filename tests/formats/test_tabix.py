"""Look-ups through the index, held against a pass over the text; remote ones on a server of our own."""

import random
import re
import shutil
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annorisk.annotations.cadd import cadd_features
from annorisk.annotations.published import published_score
from annorisk.annotations.search import Search
from annorisk.errors import InputError
from annorisk.formats import byte_ranges, remote_tabix, tabix
from annorisk.formats.remote_tabix import RemoteTabix
from annorisk.formats.tabix import LocalTabix
from cadd_support import row, variants_of, write_cadd


@pytest.fixture(scope="module")
def genome(tmp_path_factory):
    """Dense and empty windows, lines longer than a block, and no newline at the end."""
    draw, lines = random.Random(1), defaultdict(list)
    sites = {
        "1": range(10_000, 40_000),
        "2": sorted(draw.sample(range(1, 300_000), 300)),
        "10": [*range(50_000, 50_200), *range(65_000, 67_000)],
    }
    for chrom, positions in sites.items():
        for pos in positions:
            for _ in range(draw.randint(1, 3)):
                padding = "x" * (150_000 if pos % 9_973 == 0 else draw.randint(0, 300))
                lines[chrom, pos].append(f"{chrom}\t{pos}\t{draw.random()}{padding}\n")
    path = tmp_path_factory.mktemp("tabix") / "genome.tsv"
    path.write_text("#chrom\tpos\tscore\n" + "".join(map("".join, lines.values()))[:-1])
    return pysam.tabix_index(str(path), seq_col=0, start_col=1, end_col=1), lines


def expected(lines, positions):
    return sorted(line for chrom in positions for pos in positions[chrom] for line in lines.get((chrom, pos), []))


def found(source, positions):
    arrays = {chrom: np.array(sorted(wanted), np.int64) for chrom, wanted in positions.items()}
    return sorted(b"".join(source.lines_at(arrays)).decode().splitlines(keepends=True))


edges = st.sampled_from([1, 10_000, 16_384, 16_385, 19_946, 19_947, 39_999, 50_000, 65_536, 66_999, 10**8])


@given(st.dictionaries(st.sampled_from(["1", "2", "10"]), st.sets(edges | st.integers(1, 70_000))))
def test_any_positions_give_exactly_their_lines(genome, positions):
    path, lines = genome
    assert found(LocalTabix(path), positions) == expected(lines, positions)


@pytest.mark.parametrize("step", [1, 211, 1_009])
def test_regular_positions_give_exactly_their_lines(genome, step):
    path, lines = genome
    positions = {"1": range(1, 41_000, step), "2": [p for c, p in lines if c == "2"], "10": range(1, 70_000, step)}
    assert found(LocalTabix(path), positions) == expected(lines, positions)


def test_a_look_up_unpacks_a_few_of_its_windows_blocks(genome, monkeypatch):
    inflate, calls = tabix.inflate_block, []
    monkeypatch.setattr(tabix, "inflate_block", lambda *place: calls.append(place) or inflate(*place))
    assert found(LocalTabix(genome[0]), {"1": [32_000]}) == expected(genome[1], {"1": [32_000]})
    assert len(calls) < 15  # The window has over 80.


def test_a_cut_file_and_another_files_index_are_refused(genome, tmp_path):
    path, _ = genome
    cut = tmp_path / "cut.gz"
    cut.write_bytes(Path(path).read_bytes()[:200_000])
    other = write_cadd(tmp_path / "other.tsv", [row("1", pos, "A", "G") for pos in range(1, 40_000)], indexed=True)
    for file, cause in ((cut, "cut off"), (other, "another file")):
        shutil.copy(f"{path}.tbi", f"{file}.tbi")
        with pytest.raises(InputError, match=cause):
            found(LocalTabix(str(file)), {"1": [35_000]})


class Handler(BaseHTTPRequestHandler):
    """Serves ranges of `server.files`; `server.fault` says what goes wrong with the request of each number."""

    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.fault(len(self.server.requests))
        if self.path not in self.server.files or fault == "busy":
            self.send_error(503 if fault else 404)
            return
        data = Path(self.server.files[self.path]).read_bytes()
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        body = data if fault == "whole" else data[first : last + 1]
        self.send_response(200 if fault == "whole" else 206)
        if fault != "whole":
            self.send_header("Content-Range", f"bytes {first}-{first + len(body) - 1}/{len(data)}")
        if fault != "cut silently":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault and fault.startswith("cut") else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(byte_ranges, "PAUSES_SECONDS", (0,) * 4)
    monkeypatch.setattr(remote_tabix, "CHUNK_POSITIONS", 5)
    monkeypatch.setattr(remote_tabix, "CONNECTIONS", 1)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files, running.requests, running.fault = {}, [], lambda _: None

        def serve(name, path):
            running.files |= {name: path, f"{name}.tbi": f"{path}.tbi"}
            return f"http://127.0.0.1:{running.server_port}{name}"

        running.serve = serve
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


POSITIONS = {"1": range(9_000, 41_000, 997), "10": [50_100, 60_000, 66_999]}


def test_cut_connections_and_a_busy_server_cost_no_lines(genome, server, tmp_path):
    server.fault = lambda number: [None, "cut", "cut silently", "busy"][number % 4]
    source = RemoteTabix(server.serve("/genome.gz", genome[0]), tmp_path)
    assert found(source, POSITIONS) == expected(genome[1], POSITIONS)


def test_a_run_that_lost_its_connection_is_resumed(genome, server, tmp_path):
    url = server.serve("/genome.gz", genome[0])
    server.fault = lambda number: "cut silently" if number > 12 else None
    with pytest.raises(InputError, match="run again"):
        found(RemoteTabix(url, tmp_path), POSITIONS)
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    assert 0 < len(kept) < 8

    server.fault = lambda _: None
    assert found(RemoteTabix(url, tmp_path), POSITIONS) == expected(genome[1], POSITIONS)
    assert all(path.stat().st_mtime_ns == time for path, time in kept.items())
    server.requests.clear()
    fewer = {"1": POSITIONS["1"][::3]}
    assert found(RemoteTabix(url, tmp_path), fewer) == expected(genome[1], fewer)
    assert not server.requests


def test_a_missing_changed_or_unrangeable_file_is_named(genome, server, tmp_path):
    url = server.serve("/genome.gz", genome[0])
    with pytest.raises(InputError, match=r"absent: .*404"):
        RemoteTabix(f"{url}.absent", tmp_path)
    source = RemoteTabix(url, tmp_path)
    server.fault = lambda _: "whole"
    with pytest.raises(InputError, match="does not send parts"):
        found(source, {"1": [10_001]})
    server.fault = lambda _: None
    server.serve("/genome.gz", write_cadd(tmp_path / "new.tsv", [row("1", 5, "A", "G")], indexed=True))
    with pytest.raises(InputError, match="changed on the server"):
        found(source, {"1": [10_001]})


def test_releases_of_one_name_stay_apart_and_the_score_is_not_fetched_again(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "whole_genome_SNVs_inclAnno.tsv.gz"
    Path(f"{name}.tbi").write_text("left here by another tool")
    variants = variants_of(("1", 5, "A", "G"), ("1", 6, "A", "G"))
    for release in (6, 7):
        rows = [row("1", 5, "A", "G", GerpS=release, RawScore=-release)]
        url = server.serve(f"/v1.{release}/{name}", write_cadd(tmp_path / f"{release}.tsv", rows, indexed=True))
        assert cadd_features(Search(variants, url))["GerpS"].tolist() == [release]
        server.requests.clear()
        assert published_score(Search(variants, url))["score"].tolist() == [-release]
        assert not server.requests
