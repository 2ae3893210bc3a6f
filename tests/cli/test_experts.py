import pytest
from typer.testing import CliRunner

from stepwell.cli.main import app
from stepwell.errors import Conflict
from tests.support.skills import skill_md


@pytest.fixture
def cli(stack):
    env = {"STEPWELL_URL": stack.url, "STEPWELL_API_KEY": stack.new_user().api_key}

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_an_expert_is_imported_exported_edited_and_asked(cli, provider, tmp_path):
    source, copy = tmp_path / "source", tmp_path / "copy"
    source.mkdir()
    (source / "expert.yaml").write_text("name: 文员 one\nskills: [refunds]")
    (source / "instructions.md").write_text("You are the clerk.")
    (tmp_path / "SKILL.md").write_text(skill_md())
    assert cli("skills", "import", tmp_path / "SKILL.md") == "Added /refunds\n"
    cli("experts", "import", source)
    cli("experts", "export", "文员 one", copy)
    assert (copy / "skills/refunds/SKILL.md").read_text() == skill_md()

    (copy / "instructions.md").write_text("You are the chief clerk.")
    with pytest.raises(Conflict, match="already exists"):
        cli("experts", "export", "文员 one", copy)
    assert "revision 2" in cli("experts", "import", copy, "--replace")
    provider.script(lambda r: f"{'chief clerk' in r.system} {'30 days' in r.question}")
    assert cli("ask", "/refunds Order 7", "--expert", "文员 one") == "True True\n"
