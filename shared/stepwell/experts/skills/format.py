"""A skill as a folder: SKILL.md, with any scripts and resources beside it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints

from stepwell.errors import Invalid, TooLarge
from stepwell.experts.packing.fields import checked, read_fields, text_of, written
from stepwell.experts.packing.zips import Files, folders_with, gathered, is_zip, under, unzip
from stepwell.services.records import Value

MAIN = "SKILL.md"
NAME = r"[a-z0-9]+(?:-[a-z0-9]+)*"
MAX_CHARACTERS = 80_000
MAX_IN_ONE_UPLOAD = 200

_FRONT_MATTER = re.compile(r"(\s*)---[ \t]*(\n.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


def _well_formed(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError("Use only lowercase letters, digits and single hyphens, as in `pdf-forms`")
    return name


SkillName = Annotated[str, StringConstraints(max_length=64), AfterValidator(_well_formed)]
Purpose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1024)]


class FrontMatter(Value):
    """Other fields stay in the file and mean nothing here: `allowed-tools` grants no tool."""

    name: SkillName
    description: Purpose
    license: str = ""
    compatibility: str = Field(default="", max_length=500)
    metadata: dict[str, object] = Field(default_factory=dict)


@dataclass(frozen=True)
class SkillFolder:
    name: str
    description: str
    instructions: str
    files: Files
    """SKILL.md among them, in UTF-8."""

    @classmethod
    def read(cls, files: Files, folder: str = "") -> Self:
        main = min(path for path in files if path.lower() == MAIN.lower())
        file = f"{folder}/{main}".lstrip("/")
        if len(files[main]) > MAX_CHARACTERS * 4:
            raise _too_long(file)
        others = {path: content for path, content in files.items() if path != main}
        return cls.parse(text_of(files[main], file), others, file)

    @classmethod
    def parse(cls, text: str, resources: Files, file: str = MAIN) -> Self:
        if len(text) > MAX_CHARACTERS:
            raise _too_long(file)
        fields, instructions = _split(text, file)
        front = checked(FrontMatter, {k: v for k, v in fields.items() if v != ""}, file)
        if not instructions:
            raise Invalid(f"{file}: instructions: Write them below the second `---`.")
        return cls(front.name, front.description, instructions, {**resources, MAIN: text.encode()})

    @classmethod
    def compose(cls, name: str, description: str, instructions: str) -> Self:
        return cls.parse(_joined({"name": name, "description": description}, instructions), {})

    @property
    def resources(self) -> Files:
        return {path: self.files[path] for path in sorted(self.files) if path != MAIN}

    def with_resources(self, resources: Files) -> Self:
        return replace(self, files=gathered([*resources.items(), (MAIN, self.files[MAIN])]))

    def reworded(self, name: str, description: str, instructions: str) -> Self:
        """Its other fields, such as its licence, and its other files stay as they are."""
        fields, _ = _split(self.files[MAIN].decode(), MAIN)
        fields |= {"name": name, "description": description}
        return self.parse(_joined(fields, instructions), self.resources)


def skills_in(files: Files) -> list[SkillFolder]:
    """Every skill, at any depth. One at fault refuses them all."""
    folders = folders_with(files, MAIN)
    if len(folders) > MAX_IN_ONE_UPLOAD:
        raise TooLarge(f"That is more than {MAX_IN_ONE_UPLOAD} skills. Add them in parts.")
    skills = [SkillFolder.read(under(files, folder), folder) for folder in folders]
    if twice := [name for name, n in Counter(skill.name for skill in skills).items() if n > 1]:
        raise Invalid(f"{MAIN}: name: Two skills are both called {twice[0]}. Rename one.")
    return skills


def read_upload(data: bytes) -> list[SkillFolder]:
    """From a SKILL.md, or a zip of one or many skill folders."""
    if skills := skills_in(unzip(data) if is_zip(data) else {MAIN: data}):
        return skills
    raise Invalid(f"The zip holds no {MAIN}. Each skill's folder needs one.")


def _split(text: str, file: str) -> tuple[dict[str, object], str]:
    if not (found := _FRONT_MATTER.match(text)):
        raise Invalid(
            f"{file}: the front matter is missing. Start with a line `---`, "
            "then `name:` and `description:`, then another `---`."
        )
    # With the line breaks above them, the fields keep the line numbers that they have in the file.
    above = "\n" * found[1].count("\n")
    return read_fields(above + found[2], file), text[found.end() :].strip()


def _joined(fields: dict[str, object], instructions: str) -> str:
    return f"---\n{written(fields)}---\n\n{instructions.strip()}\n"


def _too_long(file: str) -> TooLarge:
    return TooLarge(
        f"{file} can have {MAX_CHARACTERS:,} characters. Move the details to files beside it."
    )
