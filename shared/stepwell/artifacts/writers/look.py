"""The colours and fonts of an artifact that has no template."""

INK = "1F2933"
DARK = "14324A"
PALE = "EEF3F7"
RULE = "D0D7DE"
MUTED = "5B6672"
ACCENTS = ("1F5F8B", "E08A1E", "2A9D8F", "B5495B", "7A68AE", "6B7785")

FONT = "Calibri"
CHINESE_FONT = "Microsoft YaHei"
CODE_FONT = "Consolas"
