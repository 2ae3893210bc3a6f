"""A chart as SVG, which needs no script."""

import math
from collections.abc import Iterator
from html import escape

from stepwell.artifacts.document import Chart, breadth
from stepwell.artifacts.writers import look

WIDTH, HEIGHT = 640, 360
LETTER = 6.6
"""The width of a label's letter."""


def svg(chart: Chart) -> str:
    is_pie = chart.kind == "pie"
    names = chart.categories if is_pie else [series.name for series in chart.series]
    has_legend = is_pie or len(names) > 1
    top, bottom = 48 if chart.title else 20, HEIGHT - (32 if has_legend else 4)
    shapes = [
        _text(WIDTH / 2, 20, _cut(chart.title, 70), style='font-size="16" font-weight="bold"'),
        *(_pie(chart, top, bottom) if is_pie else _Plot(chart, top, bottom).shapes()),
        *(_legend(names) if has_legend else ()),
    ]
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(chart.title)}" '
        f'font-size="13" fill="#{look.INK}">{"".join(shapes)}</svg>'
    )


def ticks(low: float, high: float) -> list[float]:
    """Round values at even steps, from at most `low` to at least `high`."""
    high = high if high > low else low + max(1, abs(low))
    magnitude = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(m * magnitude for m in (1, 2, 5, 10) if m * magnitude * 6.001 >= high - low)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


class _Plot:
    """Works in `along`, the position among the categories, and value. A bar chart swaps them."""

    def __init__(self, chart: Chart, top: float, bottom: float) -> None:
        self._chart = chart
        self._lying = chart.kind == "bar"
        self._categories = [_cut(name, 26) for name in chart.categories]
        values = chart.values if chart.kind == "line" and chart.values else [0, *chart.values]
        headroom = (max(values) - min(values)) * 0.04
        self._ticks = ticks(min(values), max(values) + headroom)
        beside = self._categories if self._lying else [self._tick(t) for t in self._ticks]
        unit = 20 if chart.unit else 0
        self._left = max(map(breadth, beside)) * LETTER + 14 + (0 if self._lying else unit)
        self._right, self._top = WIDTH - 24, top
        self._bottom = bottom - 24 - (unit if self._lying else 0)

    def shapes(self) -> Iterator[str]:
        yield from self._grid()
        yield from self._names()
        for n in range(len(self._chart.series)):
            yield from self._line(n) if self._chart.kind == "line" else self._bars(n)

    def _at(self, along: float, value: float) -> tuple[float, float]:
        share = along / len(self._categories)
        rise = (value - self._ticks[0]) / (self._ticks[-1] - self._ticks[0])
        x, y = (rise, share) if self._lying else (share, 1 - rise)
        return self._left + x * (self._right - self._left), self._top + y * (
            self._bottom - self._top
        )

    def _tick(self, value: float) -> str:
        return f"{value * 100:.6g}%" if self._chart.in_percent else f"{value:,.12g}"

    def _grid(self) -> Iterator[str]:
        for tick in self._ticks:
            (x, y), (far_x, far_y) = self._at(0, tick), self._at(len(self._categories), tick)
            yield f'<path d="M{x:.1f} {y:.1f}L{far_x:.1f} {far_y:.1f}" stroke="#{look.RULE}"/>'
            label = self._tick(tick)
            yield _text(x, far_y + 14, label) if self._lying else _text(x - 6, y, label, "end")
        if self._lying:
            yield _text((self._left + self._right) / 2, self._bottom + 34, self._chart.unit)
        else:
            middle = (self._top + self._bottom) / 2
            yield _text(-middle, 10, self._chart.unit, style='transform="rotate(-90)"')

    def _names(self) -> Iterator[str]:
        """Where they would collide, they are shortened if they are few and thinned if many."""
        count = len(self._categories)
        room = (self._bottom - self._top if self._lying else self._right - self._left) / count
        needed = 15 if self._lying else (max(map(breadth, self._categories)) + 1) * LETTER
        every = 1 if count <= 8 else math.ceil(needed / room)
        for at in range(0, count, every):
            (x, y), name = self._at(at + 0.5, self._ticks[0]), self._categories[at]
            if self._lying:
                yield _text(x - 6, y, name, "end")
            else:
                yield _text(x, y + 14, _cut(name, room * every / LETTER))

    def _line(self, n: int) -> Iterator[str]:
        steps, pen = [], "M"
        for at, value in enumerate(self._chart.series[n].values):
            if value is not None:
                x, y = self._at(at + 0.5, value)
                steps.append(f"{pen}{x:.1f} {y:.1f}h0")
            pen = "M" if value is None else "L"
        stroke = f'stroke="#{look.ACCENTS[n]}" stroke-width="2.5" stroke-linecap="round"'
        yield f'<path d="{"".join(steps)}" fill="none" {stroke} stroke-linejoin="round"/>'

    def _bars(self, n: int) -> Iterator[str]:
        chart = self._chart
        thickness = 0.7 / len(chart.series)
        for at, cell in enumerate(chart.table.column(chart.series[n].column)):
            if (value := cell.number) is None:
                continue
            start = at + 0.15 + n * thickness
            (x, y), (far_x, far_y) = self._at(start, 0), self._at(start + thickness, value)
            outline = f"M{x:.1f} {y:.1f}H{far_x:.1f}V{far_y:.1f}H{x:.1f}Z"
            yield f'<path d="{outline}" fill="#{look.ACCENTS[n]}"/>'
            if chart.labels_values:
                x, y = self._at(start + thickness / 2, max(value, 0))
                beside = _text(x + 4, y, cell.text, "start")
                yield beside if self._lying else _text(x, y - 9, cell.text)


def _pie(chart: Chart, top: float, bottom: float) -> Iterator[str]:
    x, y, radius = WIDTH / 2, (top + bottom) / 2, (bottom - top) / 2 - 24

    def on_circle(turns: float, reach: float) -> tuple[float, float]:
        return x + reach * math.sin(turns * math.tau), y - reach * math.cos(turns * math.tau)

    done = 0.0
    for colour, value in zip(look.ACCENTS, chart.series[0].values, strict=False):
        if share := (value or 0) / sum(chart.values):
            # Two arcs, because one can't make a whole circle.
            points = [on_circle(done + share * part, radius) for part in (0, 0.5, 1)]
            first, *rest = (f"{px:.1f} {py:.1f}" for px, py in points)
            arcs = "".join(f"A{radius} {radius} 0 0 1 {point}" for point in rest)
            yield f'<path d="M{x} {y}L{first}{arcs}Z" fill="#{colour}" stroke="#fff"/>'
            yield _text(*on_circle(done + share / 2, radius + 18), f"{share:.0%}")
            done += share


def _legend(names: list[str]) -> Iterator[str]:
    names = [_cut(name, (WIDTH / len(names) - 28) / LETTER) for name in names]
    widths = [breadth(name) * LETTER + 28 for name in names]
    x, y = (WIDTH - sum(widths)) / 2, HEIGHT - 14
    for name, width, colour in zip(names, widths, look.ACCENTS, strict=False):
        yield f'<path d="M{x:.1f} {y - 5}h10v10h-10Z" fill="#{colour}"/>'
        yield _text(x + 15, y, name, "start")
        x += width


def _text(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}"'
    return f"<text {place} {style}>{escape(text)}</text>" if text else ""


def _cut(text: str, letters: float) -> str:
    if breadth(text) <= letters:
        return text
    text = text[: int(letters)]
    while text and breadth(text) > letters - 1:
        text = text[:-1]
    return text + "…"
