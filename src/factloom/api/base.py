"""What every part of the public `Index` stands on: its folder, and the latest commit in it."""

from inspect import isfunction
from pathlib import Path
from weakref import finalize

from factloom.api.arguments import PathLike
from factloom.index.damage import naming_damage
from factloom.index.snapshot import Snapshot


class IndexBase:
    def __init_subclass__(cls) -> None:
        """Any public method may be the first to read a damaged byte."""
        for name, member in list(vars(cls).items()):
            if isfunction(member) and not name.startswith("_"):
                setattr(cls, name, naming_damage(member))

    def __init__(self, path: PathLike, scheduler: str | None = None) -> None:
        self.path = Path(path).expanduser()
        self._snapshot = Snapshot.open(self.path)
        if scheduler:
            from factloom.index.cluster import Cluster

            self._snapshot.cluster = cluster = Cluster(scheduler)
            finalize(self, cluster.close)

    def __repr__(self) -> str:
        return f"factloom.open({str(self.path)!r})"

    @property
    def snapshot(self) -> Snapshot:
        """The latest commit, for the layers below."""
        if not self._snapshot.is_latest():
            latest = Snapshot.open(self._snapshot.folder)
            latest.cluster, self._snapshot = self._snapshot.cluster, latest
        return self._snapshot
