"""What tokens cost."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import ConfigDict, Field

from stepwell.services.records import Value

MILLION = 1_000_000
CACHE_WRITE_FACTOR = 1.25
"""What providers that bill for filling their prompt cache charge, as a multiple of input."""

Rate = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]


@dataclass(frozen=True)
class Tokens:
    input: int
    """The whole prompt, including what was read from the cache or written to it."""
    output: int = 0
    cached: int = 0
    cache_written: int = 0


class Price(Value):
    """For a million tokens, in the instance's currency."""

    # A misspelt rate would otherwise be taken as free.
    model_config = ConfigDict(extra="forbid")

    input: Rate
    output: Rate = 0
    cached_input: Rate | None = None
    """Absent means that cached input costs the same as any other."""
    cache_write: Rate | None = None
    """Absent means a quarter more than input."""

    @property
    def free(self) -> bool:
        return not (self.input or self.output)

    def of(self, tokens: Tokens) -> float:
        read = self.input if self.cached_input is None else self.cached_input
        written = self.input * CACHE_WRITE_FACTOR if self.cache_write is None else self.cache_write
        plain = max(tokens.input - tokens.cached - tokens.cache_written, 0)
        prompt = plain * self.input + tokens.cached * read + tokens.cache_written * written
        return (prompt + tokens.output * self.output) / MILLION

    def at_most(self, input_tokens: int) -> float:
        """The cost of a prompt if all of it fills the cache, or none: whichever is dearer."""
        filling = Tokens(input_tokens, cache_written=input_tokens)
        return max(self.of(filling), self.of(Tokens(input_tokens)))
