"""The layout of the code, and its map."""

from graphlib import TopologicalSorter

import grimp

from tests.helpers import ROOT


def test_no_modules_import_each_other_in_a_circle_even_for_types():
    graph = grimp.build_graph("banditgui", "core", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_the_map_names_every_module_beside_its_folder():
    lines = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").splitlines()
    rows = {line.split("`")[1]: line for line in lines if line.startswith("| `")}
    modules = [path.relative_to(ROOT) for top in ("core", "banditgui") for path in (ROOT / top).rglob("[!_]*.py")]
    assert [path for path in modules if f"`{path.stem}`" not in rows[f"{path.parent.as_posix()}/"]] == []
