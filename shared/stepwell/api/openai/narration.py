"""Turns a task's events into text that only grows: this protocol can take nothing back."""

from stepwell.tasks.events import DeltaEvent, DoneEvent, Event, ResetEvent

STARTS_AGAIN = "\n\n(The answer was cut off, and starts again.)\n\n"


class Narration:
    def __init__(self, *, live: bool) -> None:
        """Unless `live`, nothing is said until the answer is whole and checked."""
        self._live = live
        self._round = 0
        self._written = ""
        """By the model, in its present try at this round."""
        self._said = ""
        """To the client, of this round."""

    def hear(self, event: Event) -> str:
        """Returns what to add to the text."""
        match event:
            case DeltaEvent() if self._live:
                gap = ""
                if event.round != self._round:
                    gap = "\n\n" if self._said else ""
                    self._round, self._written, self._said = event.round, "", ""
                self._written += event.text
                return gap + self._catch_up()
            case ResetEvent() if event.round == self._round:
                self._written = ""
            case DoneEvent(status="completed"):
                if self._written != self._said:  # The new try ended short of the old one.
                    return STARTS_AGAIN + event.answer
                if event.answer.startswith(self._said):
                    return event.answer.removeprefix(self._said)
        return ""

    def _catch_up(self) -> str:
        """A new try often repeats the old one, and then the client needn't know of it."""
        said, written = self._said, self._written
        if said.startswith(written):
            return ""
        self._said = written
        return written.removeprefix(said) if written.startswith(said) else STARTS_AGAIN + written
