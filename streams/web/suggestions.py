"""The queue of open suggestions, in the order in which they are worth deciding."""

from nvcore.engine import Engine
from nvcore.lexicon.records import Event
from nvcore.lexicon.state import Lexicon
from streams.web.paging import Page


class Queue:
    def __init__(self) -> None:
        self._version = -1
        self._open: list[Event] = []

    def open(self, lexicon: Lexicon) -> list[Event]:
        if self._version != lexicon.version:
            self._version, self._open = lexicon.version, list(lexicon.suggestions.values())
        return self._open

    def find(self, engine: Engine, page: Page) -> list[Event]:
        """First the one whose acceptance would rewrite the most text: the variant, in each of its spellings."""
        lexicon, count = engine.lexicon, engine.usage.count

        def rank(event: Event) -> tuple[int, float]:
            sightings = max(count(event.variant), event.count or 0)
            return -sightings - sum(map(count, lexicon.spellings_of(event.variant))), -event.score

        found = [event for event in self.open(lexicon) if not page.search or page.finds(event.variant, event.canonical)]
        return sorted(found, key=rank)
