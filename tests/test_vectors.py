"""Training, storing and loading the entity vectors."""

import subprocess
import sys

import numpy as np
import pytest

import factloom
from factloom import Document
from factloom.models.training_lines import training_lines
from factloom.models.vectors import VECTORS_FILE, load_vectors

pytest.importorskip("gensim")

TOWNS, PEOPLE = ["Tarn", "Ulm", "Orm", "Bexley"], ["Ada", "Bo", "Cleo", "Dirk"]
DOCUMENTS = [
    Document(f"{sentence} {word}.", url=f"https://example.org/{sentence}/{word}")
    for sentences, words in (
        ([f"The trains reach {name} station" for name in TOWNS], "daily hourly slowly late"),
        ([f"The critics praised {name} singing" for name in PEOPLE], "loudly warmly gladly early"),
    )
    for sentence in sentences
    for word in words.split()
]


def vectors_of(index, names):
    return load_vectors(index.snapshot).of(index.snapshot.catalogue.find(names))


def test_names_in_like_contexts_lie_close(build):
    index = build(DOCUMENTS)
    assert load_vectors(index.snapshot) is None
    assert index.train_vectors(dimensions=16, epochs=400) == 8
    matrix, has_vector = vectors_of(index, TOWNS + PEOPLE)
    cosines = matrix @ matrix.T
    assert has_vector.all()
    assert np.diag(cosines) == pytest.approx(1, abs=1e-5)
    assert min(cosines[:4, :4].min(), cosines[4:, 4:].min()) > cosines[:4, 4:].max()


def test_a_seed_fixes_the_vectors_however_the_corpus_was_batched(build):
    whole, batched = build(DOCUMENTS), build(DOCUMENTS[20:])
    factloom.build(batched.path, DOCUMENTS[:20])
    for index in (whole, batched):
        index.train_vectors(epochs=5, seed=3)
    first = vectors_of(whole, TOWNS)[0]
    assert np.array_equal(first, vectors_of(batched, TOWNS)[0])
    whole.train_vectors(epochs=5, seed=4)
    assert not np.array_equal(first, vectors_of(whole, TOWNS)[0])


def test_they_outlive_a_commit_and_say_that_they_are_old(build):
    index = build(DOCUMENTS)
    index.train_vectors(epochs=2)
    before = vectors_of(index, TOWNS)[0]
    assert not load_vectors(index.snapshot).notes
    factloom.build(index.path, [Document("The trains reach Aachen station daily.")])
    after, has_vector = vectors_of(index, [*TOWNS, "Aachen", "Nowhere"])
    assert np.array_equal(after[:4], before)
    assert has_vector.tolist() == [True] * 4 + [False] * 2
    assert not after[4:].any()
    assert "factloom vectors" in " ".join(index.query("reach $x", infer=True).notes)


def test_lines_hold_whole_names_the_subject_and_table_columns(build, tmp_path):
    rows = "".join(
        f"<tr><td>{country}</td><td>{city}</td></tr>"
        for country, city in (("Vestia", "New Tarn"), ("Norland", "Ulm"), ("Ostia", "Orm"))
    )
    page = tmp_path / "page.html"
    page.write_text(f"<table><tr><th>Country</th><th>Capital</th></tr>{rows}</table>")
    snapshot = build([page, Document("It faces New Tarn, they say.", title="Bexley")]).snapshot
    lines, names = training_lines(snapshot), snapshot.catalogue.names
    named = [names(lines[n][lines[n] < len(snapshot.catalogue)]) for n in range(len(lines))]
    assert sorted(named) == [
        ["Bexley", "New Tarn"],
        ["New Tarn", "Ulm", "Orm"],
        ["Vestia", "Norland", "Ostia"],
    ]


def test_the_command_trains_and_a_query_then_needs_no_heavy_library(build, cli):
    index = build(DOCUMENTS)
    refused = cli("query", index.path, "reach $x", "--infer")
    assert refused.code == 1
    assert f"factloom vectors {index.path}" in refused.stderr
    assert "8 entities" in cli("vectors", index.path, "--epochs", 2).stderr
    script = (
        "import sys, factloom.cli as c; c.run(sys.argv[1:]);"
        "sys.exit(sorted({'gensim', 'scipy', 'numba', 'pyarrow'} & set(sys.modules)) or 0)"
    )
    arguments = ["query", index.path, "reach $x", "--infer", "--rank", "all"]
    finished = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert finished.returncode == 0, finished.stderr
    assert b"Tarn" in finished.stdout


@pytest.mark.parametrize("kept", [0, 10, -200])
def test_a_cut_file_is_named_with_the_remedy(build, kept):
    index = build(DOCUMENTS)
    index.train_vectors(epochs=1)
    path = index.path / VECTORS_FILE
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(factloom.IndexFileError, match=r"damaged.*factloom vectors"):
        index.query("reach $x", infer=True)


def test_too_little_text_and_bad_settings_are_refused(build):
    with pytest.raises(factloom.InputError, match="too little text"):
        build([Document("We saw Tarn.")]).train_vectors()
    with pytest.raises(factloom.InputError, match="1 or more"):
        build(DOCUMENTS).train_vectors(epochs=0)


def test_a_missing_gensim_prints_its_install_command(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(factloom.FactloomError, match=r"python scripts/install_gensim\.py"):
        build(DOCUMENTS).train_vectors()
