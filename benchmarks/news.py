"""Prints the top 50 rows of some relations learned from news, with seeds only, to be read."""

from corpora import index_of, parser

RELATIONS = {
    ("buyer", "target"): [
        ("Durakon Industries Inc", "DFM Corp"),
        ("Total Health Systems Inc", "CoMED Inc"),
        ("Philip Crosby Associates Inc", "Process Integrity Inc"),
    ],
    ("company", "chairman"): [
        ("Chrysler Corp", "Lee Iacocca"),
        ("General Motors Corp", "Roger Smith"),
        ("USX Corp", "David Roderick"),
    ],
    ("company", "ticker"): [
        ("Chase Manhattan Corp", "CMB"),
        ("Texaco Inc", "TX"),
        ("General Motors Corp", "GM"),
    ],
    ("speaker", "employer"): [
        ("Ward McCarthy", "Merrill Lynch"),
        ("David Wyss", "Data Resources Inc"),
        ("William Sullivan", "Dean Witter Reynolds"),
    ],
    ("country", "minister"): [
        ("Japan", "Kiichi Miyazawa"),
        ("Brazil", "Dilson Funaro"),
        ("France", "Edouard Balladur"),
    ],
}

if __name__ == "__main__":
    given = parser(__doc__).parse_args()
    index = index_of(given.shared, given.work, ["reuters"])
    for columns, seeds in RELATIONS.items():
        rows = index.learn(seeds, columns).rows
        print(f"\n{' | '.join(columns)}: {len(rows):,} kept")
        for row in rows[len(seeds) : len(seeds) + 50]:
            evidence = row.evidence[0]
            start = max(min(span[0] for span in evidence.spans.values()) - 45, 0)
            print(" | ".join(row.names), "::", evidence.sentence[start : start + 130])
