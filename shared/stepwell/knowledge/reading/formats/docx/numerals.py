"""Numbers as Word's lists spell them."""

_ROMAN = {
    "M": 1000,
    "CM": 900,
    "D": 500,
    "CD": 400,
    "C": 100,
    "XC": 90,
    "L": 50,
    "XL": 40,
    "X": 10,
    "IX": 9,
    "V": 5,
    "IV": 4,
    "I": 1,
}
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_LARGEST_SPELLED = 3999


def spelled(number: int, style: str) -> str:
    if style == "none":
        return ""
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if style.endswith(("Letter", "Roman")):
        text = _roman(number) if style.endswith("Roman") else _letters(number)
        return text.lower() if style.startswith("lower") else text
    if style.startswith(("chineseCounting", "japaneseCounting", "taiwaneseCounting")):
        return _chinese(number)
    if number <= len(series := _SERIES.get(style, "")):
        return series[number - 1]
    return f"{number:02}" if style == "decimalZero" else str(number)


def _letters(number: int) -> str:
    """After Z come AA and BB."""
    rounds, letter = divmod(number - 1, 26)
    return chr(ord("A") + letter) * (rounds + 1)


def _roman(number: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        times, number = divmod(number, worth)
        text += letters * times
    return text


def _chinese(number: int) -> str:
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    text = "".join(
        "零" if d == "0" else "零一二三四五六七八九"[int(d)] + unit for d, unit in places
    )
    text = text.strip("零").replace("零零", "零")
    return text.removeprefix("一") if 10 <= number < 20 else text
