"""The rules that keep lib/ easy to find one's way in."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

LIB = Path(__file__).parents[1] / "lib"
MODULES = {
    ".".join(path.relative_to(LIB).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for package in ("emocause", "study")
    for path in (LIB / package).rglob("*.py")
}
# From the top down. A room imports only from the floors below its own.
FLOORS = [
    {"", "__main__"},
    {"cli"},
    {"widget"},
    {"training", "evaluation", "explainer", "reasons"},
    {"extractor"},
    {"files", "store"},
    {"result"},
    {"spans", "cdmrc", "psan"},
    {"method"},
    {"nn"},
    {"text"},
    {"paths"},
    {"errors"},
]
FLOOR_OF = {room: number for number, rooms in enumerate(FLOORS) for room in rooms}


def nodes(tree):
    """All but what runs only in a type checker."""
    for node in ast.iter_child_nodes(tree):
        if not (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test)):
            yield node
            yield from nodes(node)


def imported_by(tree):
    names = set()
    for node in nodes(tree):
        if isinstance(node, ast.Import):
            names |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{each.name}" for each in node.names]
            names |= {name if name in MODULES else node.module for name in inner}
    return names & MODULES.keys()


IMPORTS = {module: imported_by(tree) for module, tree in MODULES.items()}


def room(module):
    return [*module.split("."), ""][1]


def test_the_products_imports_point_down():
    upward = [
        (module, other)
        for module, others in IMPORTS.items()
        for other in others
        if module.startswith("emocause")
        and (
            other.startswith("study")
            or (room(other) != room(module) and FLOOR_OF[room(other)] <= FLOOR_OF[room(module)])
        )
    ]
    assert upward == []


def test_imports_make_no_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == MODULES.keys()


def private_names(tree):
    """Those that a module defines, and those that it imports or reaches for in other objects."""
    defined, used = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            defined.add(node.target.id)
        elif isinstance(node, ast.ImportFrom):
            used |= {each.name for each in node.names}
        elif isinstance(node, ast.Attribute):
            (defined if ast.unparse(node.value) in ("self", "cls") else used).add(node.attr)
    return (
        {name for name in names if name.startswith("_") and not name.endswith("_")}
        for names in (defined, used)
    )


def test_no_module_uses_anothers_private_names():
    of_named_tuples = {"_replace", "_asdict", "_fields", "_make"}
    borrowed = {}
    for module, tree in MODULES.items():
        defined, used = private_names(tree)
        if names := used - defined - of_named_tuples:
            borrowed[module] = names
    assert borrowed == {}
