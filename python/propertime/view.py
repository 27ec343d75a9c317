"""The world as one observer has it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from . import _native
from ._arguments import Amount
from ._results import Totals, totals_of
from .figures import Figure

Sight = Literal["now", "seen"]
Style = Literal["light", "paper", "lines", "town"]


class View(Mapping[str, dict[str, Any]]):
    """What an observer measures at one moment ("now"), or what its light shows ("seen").

    It maps the name of each object in view to its `position`, `velocity`, `tau`, `mass`, `energy`,
    `momentum` and `points` in the observer's frame, and in a seen view its `doppler` factor.
    """

    def __init__(self, world: _native.World, observer: str | None, sight: Sight) -> None:
        if observer is None and sight == "seen":
            raise ValueError("a seen view needs an observer")
        self._world, self._observer, self._sight = world, observer, sight
        self._report = world.report(observer, sight)
        self._objects = {name: found for name, found in self._report["objects"].items() if found}

    def __getitem__(self, name: str) -> dict[str, Any]:
        found: dict[str, Any] = self._objects[name]
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._objects)

    def __len__(self) -> int:
        return len(self._objects)

    def __repr__(self) -> str:
        return f"<View of {len(self)} objects: {self._sight}, for {self._observer or 'the world'}>"

    @property
    def totals(self) -> Totals | None:
        """The sums over all that is in view; None for an observer under gravity."""
        totals = self._report["totals"]
        return None if totals is None else totals_of(totals)

    def picture(
        self,
        *,
        range: Amount | None = None,
        size: Sequence[float] = (640, 400),
        style: Style = "light",
        language: str = "en",
    ) -> Figure:
        """A picture that reaches `range` from the observer; by default as far as the level says.

        Only a PNG can be in the style "town".
        """
        shooting = (self._sight, size, range, style, language)
        return Figure(lambda kind: self._world.picture(self._observer, shooting, kind))

    def _repr_svg_(self) -> str:
        return self.picture().svg()
