import json

from tests.catalog.shop import LAPTOPS


def test_a_table_is_imported_updated_by_name_and_queried(stack, tmp_path):
    env, file = {"STEPWELL_API_KEY": stack.new_user().api_key}, tmp_path / "laptops.csv"
    importing = ("catalog", "import", file, "--name", "shop")
    file.write_text(LAPTOPS, "utf-8")
    first = stack.cli(*importing, "--key", "SKU", env=env)
    assert first.returncode == 0, first.stderr
    assert ["Disk", "number", "GB"] in [line.split() for line in first.stdout.splitlines()]

    file.write_text("SKU,Price\n001,€10\n001,€20\n", "utf-8")
    failed = stack.cli(*importing, env=env)
    assert (failed.returncode, 'Two items have "001"' in failed.stderr) == (1, True)

    found = stack.cli("catalog", "query", "shop", "Disk>=1TB", "Price < 600", "--json", env=env)
    assert [row["Name"] for row in json.loads(found.stdout)["items"]] == ["Acme Desk 15"]
