"""Machine code: it is kept between processes, and a damaged index cannot lead it astray."""

import string
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import factloom
from factloom import kernels
from factloom.text.forms import Tokenizer
from factloom.text.tokens import terms_of

QUERIES = ('"$x , $y"', '"$x is ... of $y"', '"near * $x"', '"$x ... [Vestia]"')
TEXTS = [f"Tarn, Ulm and Orm {n} lie near old Pell. Ulm is the seat of Vestia." for n in range(40)]


def test_after_a_large_build_no_query_needs_numba(tmp_path):
    build = "import factloom, sys; factloom.build(sys.argv[1], [{'text': sys.argv[2] * 6000}])"
    ask = (
        "import factloom, sys; index = factloom.open(sys.argv[1]); "
        "assert all([*map(dict, index.query(query, limit=3))] for query in sys.argv[2:]); "
        "assert 'llvmlite' in sys.modules and 'numba' not in sys.modules"
    )
    for script, *arguments in ((build, f"{TEXTS[0]} {TEXTS[1]} "), (ask, *QUERIES)):
        subprocess.run([sys.executable, "-c", script, tmp_path / "index", *arguments], check=True)


def test_compiled_kernels_stay_within_the_arrays_of_a_damaged_index(build, monkeypatch, tmp_path):
    """Reading outside them would end the process, and with it the tests."""
    monkeypatch.setattr(kernels.kernel, "sized", lambda self, size: self._compiled)
    folder, random, refusals = build(TEXTS).path, Random(0), 0
    [segment] = folder.glob("*.segment")
    whole = segment.read_bytes()
    header = 16 + int.from_bytes(whole[8:16], "little")
    for _ in range(300):
        damaged = bytearray(whole)
        for _ in range(20):
            damaged[random.randrange(header, len(whole))] = random.choice([0x7F, 0x80, 0xFF])
        segment.unlink()  # an earlier reader may still have it mapped
        segment.write_bytes(damaged)
        try:
            for query in QUERIES:
                factloom.open(folder).query(query, limit=3).save(tmp_path / "rows.jsonl")
        except factloom.FactloomError as error:
            refusals += segment.name in str(error)
    assert refusals > 30


@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, string.printable])
@given(data=st.data())
def test_a_word_of_a_query_has_the_terms_that_it_has_in_a_document(alphabet, data):
    text = data.draw(st.text(alphabet, min_size=1, max_size=4))
    tokenizer = Tokenizer(len(text))
    forms = tokenizer.tokenize_each([text])[0].forms
    terms = (tokenizer.term_spellings[term].decode() for term in tokenizer.term_of_form[forms])
    assert terms_of(text) == tuple(terms)
