"""Random corpora whose true mentions are known, and random queries that tend to match them."""

from oracle import And, Entity, Mention, Or, Page, Pattern, Sentence, Variable

# No name begins or ends as another does, so none can be taken for a short form.
NAMES = ["Tarn", "Ulm", "Orm", "Vestia", "Ada Venn", "Bo Lind", "New Brinex Mill"]
WORDS = ["near", "beside", "saw", "rules", "joins", "with", "not", "never", "old"]
TYPE_LISTS = {"place": {"Tarn", "Ulm", "Orm"}, "agent": {"Ada Venn", "Bo Lind", "Ulm"}}
TYPES = ["", "", "", "", "", "name", "number", "year", "date", *TYPE_LISTS]


def random_pages(random, count):
    pages = []
    for _ in range(count):
        subject = random.choice([None, *NAMES])
        sentences = [_sentence(random, subject) for _ in range(random.randint(1, 4))]
        pages.append(Page(subject, sentences))
        if random.random() < 0.15:
            pages.append(random.choice(pages))
    return pages


def record_of(page, number):
    text = " ".join(" ".join(sentence.tokens) for sentence in page.sentences)
    return {"url": f"page:{number}", "title": page.subject or "", "text": text}


def _sentence(random, subject):
    """Opens with a plain word, so that a pronoun can only stand for the page's subject."""
    sentence = Sentence([random.choice(["Then", "Today"])])
    for _ in range(random.randint(1, 4)):
        roll = random.random()
        if roll < 0.5:
            _mention(sentence, random.choice(NAMES))
        elif roll < 0.65:
            _list(sentence, random.sample(NAMES, random.randint(2, 4)), random)
        elif roll < 0.7:
            _mention(sentence, random.choice(NAMES))
            sentence.tokens.append(",")
            _mention(sentence, random.choice(NAMES))
        elif roll < 0.75:
            _mention(sentence, "Duchy of Orm")
            _part(sentence, 1, "Orm", "name", "left")
        elif roll < 0.8:
            at = len(sentence.tokens)
            sentence.tokens.append("it")
            sentence.pronouns += [Mention(at, at + 1, subject)] if subject else []
        else:
            _value(sentence, random)
        sentence.tokens += random.choices(WORDS, k=random.choice([1, 1, 1, 2, 2, 6]))
    sentence.tokens.append(".")
    return sentence


def _mention(sentence, text, *details):
    start = len(sentence.tokens)
    sentence.tokens += text.split()
    sentence.mentions.append(Mention(start, len(sentence.tokens), text, *details))


def _part(sentence, back, entity, kind, cut):
    start = len(sentence.tokens) - back
    sentence.parts.append(Mention(start, start + len(entity.split()), entity, kind, cut=cut))


def _list(sentence, names, random):
    for name in names:
        if name == names[-1]:
            sentence.tokens += [","] * (len(names) > 2 and random.random() < 0.5)
            sentence.tokens.append(random.choice(["and", "or"]))
        elif name != names[0]:
            sentence.tokens.append(",")
        _mention(sentence, name)
    sentence.lists.append(sentence.mentions[-len(names) :])


def _value(sentence, random):
    number, year = random.choice(["12", "3.5", "1,000"]), random.choice(["1950", "1987"])
    form = random.randrange(4)
    if form == 0:
        _mention(sentence, number, "number")
    elif form == 1:
        _mention(sentence, year, "year")
    elif form == 2:
        _mention(sentence, f"{number} km", "number")
        _part(sentence, 2, number, "number", "right")
    else:
        _mention(sentence, f"3 March {year}", "date", year)
        _part(sentence, 3, "3 March", "date", "right")
        _part(sentence, 1, year, "year", "date")


def random_types(random):
    return {name: random.choice(TYPES) for name in "xyz"}


def random_query(random, pages, names, depth=0):
    """A query that binds exactly these variables."""
    roll = random.random() + 0.3 * depth
    if roll < 0.15:
        return Or(tuple(random_query(random, pages, names, depth + 1) for _ in range(2)))
    if roll > 0.45 and len(names) < 3:
        return _pattern(random, pages, names)

    def some():
        return random.sample(names, random.randint(1, min(len(names), 2)))

    shares = [names[:2], names[2:] + some()[:1], *(some() for _ in range(random.randrange(2)))]
    barred = [some() for _ in range(random.randrange(2))]
    return And(
        *(
            tuple(random_query(random, pages, own, depth + 1) for own in group)
            for group in (shares, barred)
        )
    )


def _pattern(random, pages, names):
    """Blurs a stretch of some sentence."""
    while True:
        sentence = random.choice(random.choice(pages).sentences)
        at = random.randrange(len(sentence.tokens))
        elements = []
        while at < len(sentence.tokens) and (len(elements) < 2 or random.random() < 0.6):
            element, at = _blurred(random, sentence, at, names)
            if element != "..." or elements[-1:] not in ([], ["..."]):
                elements.append(element)
        if not elements or elements[-1] == "..." or set(elements) <= {"*", "..."}:
            continue
        abouts = [Variable(random.choice(names)), Entity(random.choice(NAMES))]
        about = random.choice([None] * 8 + abouts)
        if {e.name for e in (*elements, about) if isinstance(e, Variable)} == set(names):
            within = random.choices(WORDS, k=random.choice([0] * 8 + [1, 2]))
            return Pattern(tuple(elements), about, tuple(within))


def _blurred(random, sentence, at, names):
    spans = [m for m in sentence.mentions + sentence.parts + sentence.pronouns if m.start == at]
    roll = random.random()
    if spans and roll < 0.85:
        span = random.choice(spans)
        if roll < 0.1:
            return "*", span.end
        if roll < 0.2:
            return Entity(span.entity), span.end
        return Variable(random.choice(names), random.random() < 0.25), span.end
    if roll < 0.2:
        return "...", at + random.randrange(4)
    return "*" if roll < 0.3 else sentence.tokens[at], at + 1


def text_of(node, types):
    if isinstance(node, Variable):
        typed = f":{types[node.name]}" if types[node.name] else ""
        return f"${node.name}{typed}{'~' * node.binds_pronouns}"
    if isinstance(node, Entity):
        return f"[{node.name}]"
    if isinstance(node, Pattern):
        words = " ".join(text_of(element, types) for element in node.elements)
        about = f" ABOUT {text_of(node.about, types)}" if node.about else ""
        within = f' WITH "{" ".join(node.within)}"' if node.within else ""
        return f'"{words}"{about}{within}'
    if isinstance(node, Or):
        return f"({' OR '.join(text_of(branch, types) for branch in node.branches)})"
    if isinstance(node, And):
        barred = "".join(f" AND NOT {text_of(clause, types)}" for clause in node.excluded)
        return f"({' AND '.join(text_of(clause, types) for clause in node.clauses)}{barred})"
    return node
