"""The skills that come with Stepwell. They are read from the package, never from the table."""

from functools import cache

from stepwell.accounts.access import Access
from stepwell.assets import asset
from stepwell.experts.packing.zips import read_folder
from stepwell.experts.skills.format import MAIN, SkillFolder
from stepwell.experts.skills.records import BUILTIN, Edition, Skill


@cache
def builtin_folders() -> dict[str, SkillFolder]:
    mains = sorted((asset("examples") / "skills").glob(f"*/{MAIN}"))
    found = [SkillFolder.parse(main.read_text("utf-8"), read_folder(main.parent)) for main in mains]
    return {folder.name: folder for folder in found}


@cache
def builtin_skills() -> dict[str, Skill]:
    """By id."""
    access = Access(owner=BUILTIN, everyone=True)
    skills = [
        Skill(access=access, edition=Edition(name=name, description=folder.description, pack=None))
        for name, folder in builtin_folders().items()
    ]
    return {skill.id: skill for skill in skills}
