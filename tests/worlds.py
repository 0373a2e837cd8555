"""An invented world of countries, provinces and bands, written up in varied prose."""

import itertools
import random
from dataclasses import dataclass, field

CAPITAL_SENTENCES = (
    "Its capital is {capital}.",
    "The capital of {country} is {capital}.",
    "{capital} is the capital of {country}.",
    "The capital city is {capital}, and the largest city is {largest}.",
)
OTHER_SENTENCES = (
    "The largest city is {largest}.",
    "{largest} is a port in {country}.",
    "Many people travel from {capital} to {largest}.",
    "It trades with {neighbour}.",
    "The president of {country} lives well.",
    "A painter was born in {largest}, {country}.",
    "A poet was born in {capital}, {country}.",
)


def names(seed):
    syllables = ["ta", "vo", "ri", "mu", "ke", "lo", "sa", "ne", "di", "bu", "fa", "zo"]
    words = ["".join(parts).title() + "n" for parts in itertools.permutations(syllables, 3)]
    random.Random(0).shuffle(words)
    return iter(words[seed * 400 : (seed + 1) * 400])


@dataclass
class World:
    documents: list = field(default_factory=list)
    capitals: dict = field(default_factory=dict)
    largest: dict = field(default_factory=dict)
    provinces: dict = field(default_factory=dict)

    @property
    def seeds(self):
        return list(self.capitals.items())[:3]

    @property
    def lists(self):
        cities = [*self.capitals.values(), *self.largest.values(), *self.provinces.values()]
        return {"country": list(self.capitals), "city": cities}


def world(seed=0, countries=30):
    """Worlds with different seeds share no name."""
    draw, name, made = random.Random(seed), names(seed), World()
    for country in itertools.islice(name, countries):
        made.capitals[country] = made.largest[country] = None
    for country in made.capitals:
        made.capitals[country], made.largest[country] = next(name), next(name)
    for country, capital in made.capitals.items():
        facts = {"country": country, "capital": capital, "largest": made.largest[country]}
        facts["neighbour"] = draw.choice([other for other in made.capitals if other != country])
        body = [*draw.sample(CAPITAL_SENTENCES, 2), *draw.sample(OTHER_SENTENCES, 5)]
        draw.shuffle(body)
        text = " ".join([f"{country} is a country by the sea.", *body]).format(**facts)
        made.documents.append({"title": country, "text": text})
        province, seat = next(name), next(name)
        made.provinces[province] = seat
        text = f"{province} is a province of {country}. Its capital is {seat}. Farmers grow rye."
        made.documents.append({"title": province, "text": text})
        for city in (capital, made.largest[country], seat):
            made.documents.append({"title": city, "text": f"{city} is a city on a river."})
    return made


def bands(count=14):
    """Wiki pages whose infoboxes list present and past members. Returns them, and the present."""
    from factloom import Document
    from factloom.sources.document import Item, Table

    name, documents, members = names(2), [], set()
    for number in range(count):
        band = next(name)
        present = [f"{next(name)} {next(name)}" for _ in range(2 + number % 3)]
        past = [f"{next(name)} {next(name)}" for _ in range(2)]
        cells = [list(map(Item, present)), list(map(Item, past))]
        table = Table("Infobox", ["current members", "past members"], [cells], None)
        text = f"{band} is a band. {present[0]} sang well. {past[0]} left early."
        documents.append(Document(text, title=band, tables=[table], is_wiki_page=True))
        members |= {(band, member) for member in present}
    return documents, members
