"""An index and a relation file of each format version, kept as they were written."""

import shutil
from pathlib import Path

import pytest

import factloom
from factloom.index.manifest import FORMAT_VERSION

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_it_opens_answers_and_takes_more_documents(tmp_path, version):
    folder = shutil.copytree(STORED / f"format-{version}", tmp_path / "copy")
    index = factloom.open(folder / "index")
    index.check()
    [row] = index.query("[Delmar] is based in $city", where="year=1987")
    assert (row["city"], row["evidence"]) == ("Porto", "Delmar is based in Porto.")

    factloom.build(folder / "index", [{"text": "Eskil is based in Turin."}])
    relation = factloom.Relation.load(folder / "relation.toml")
    assert relation.model.rejected == (("Corvan", "Oslo"),)
    assert ("Eskil", "Turin") in {row.names for row in index.extract(relation)}
