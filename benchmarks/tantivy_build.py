"""Builds with tantivy, with positions and stored text. Arguments: FOLDER THREADS FILE..."""

import sys
from pathlib import Path

import tantivy

folder, threads, *files = sys.argv[1:]
schema = tantivy.SchemaBuilder()
schema.add_text_field("url", stored=True, tokenizer_name="raw", index_option="basic")
for name in ("title", "text"):
    schema.add_text_field(name, stored=True, index_option="position")
Path(folder).mkdir()
writer = tantivy.Index(schema.build(), folder).writer(500_000_000 * int(threads), int(threads))
for file in files:
    with Path(file).open(encoding="utf-8") as lines:
        for line in lines:
            writer.add_json(line)
writer.commit()
writer.wait_merging_threads()
