"""The folder of relation files. They are the only record, so the command line may share them."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from factloom import LearningError, Relation
from factloom.server.problems import ConflictError, NotFoundError


def default_folder(index: Path) -> Path:
    """Beside the index and not in it, so that decisions outlive a rebuild."""
    index = index.resolve()
    return index.with_name(f"{index.name.removesuffix('.idx')}.relations")


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().absolute()

    def files(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self.folder.glob("*.toml")) if path.is_file()}

    def path(self, name: str) -> Path:
        """A request's name is only ever compared with the listing, never joined to a path."""
        if path := self.files().get(name):
            return path
        raise NotFoundError(f"There is no relation {name!r}. Teach it, or check the name.")

    def load(self, name: str) -> Relation:
        path = self.path(name)
        return _parsed(path, path.read_bytes())

    def check_unused(self, name: str) -> None:
        if name.casefold() in map(str.casefold, self.files()):
            raise ConflictError(f"A relation named {name} exists already. Choose another name.")

    def add(self, name: str, relation: Relation) -> None:
        with self._lock():
            self.check_unused(name)
            self._save(relation, self.folder / f"{name}.toml")

    def change(self, name: str, change: Callable[[Relation], Relation]) -> None:
        """Reads, changes and saves under a lock, so that no client undoes another's decision."""
        path = self.path(name)
        with self._lock():
            self._save(change(self.load(name)), path)

    def _save(self, relation: Relation, path: Path) -> None:
        """One odd decision must not leave a file that cannot be read, with all the others in it."""
        trial = self.folder / ".trial"
        try:
            relation.save(trial)
            Relation.load(trial)
        except LearningError as error:
            raise LearningError(str(error).replace(str(trial), "Nothing was saved")) from error
        finally:
            trial.unlink(missing_ok=True)
        relation.save(path)

    def _lock(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".lock")


@lru_cache(maxsize=8)
def _parsed(path: Path, content: bytes) -> Relation:
    """`content` keys the cache: a file that holds long type lists is slow to parse."""
    return Relation.load(path)
