"""The kinds of mention. The catalogue decides which entity each stands for."""

NAME = 0  # a capitalised span
OPENER = 1  # the same at the start of a sentence, where a capital proves nothing
SHORT = 2  # may be a short form of an earlier name in its document
LINK = 3  # a capitalised link, whose anchor text counts as a name of its target
PAGE = 4  # any other sure reference to a wiki page
TITLE = 5  # the subject of a document that is no wiki page
NUMBER = 6
YEAR = 7
DATE = 8
QUANTITY = 9

# Kinds that exist only while a batch of documents is analysed.
SUBJECT = 10  # the document's own title, or a name that surely stands for it
HEADER = 11  # a table's header words, in which no mention is sought

# A part is a name or value inside a longer mention. These bits say where it was cut from it.
CUT_LEFT, CUT_RIGHT, IN_DATE = 1, 2, 4
PRONOUN = 8  # pronouns are stored among the parts, since they too bind only where a pattern asks
