"""What the import contracts cannot see: the web reads the store, but writes through services."""

import ast
import re

from tests.support.notation import ROOT

WRITES = re.compile(
    r"\.writing\(|\(db\)\.(add|insert|update|upsert|delete)|\b(INSERT|REPLACE|UPDATE|DELETE) "
)


def modules(package):
    for path in (ROOT / "trainer" / package).rglob("*.py"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        yield name, path.read_text(encoding="utf-8")


def names_used(source):
    """The full name of each thing that is imported, and of each attribute taken from one."""
    nodes = list(ast.walk(ast.parse(source)))
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    yield from imported.values()
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in imported:
            yield f"{imported[node.value.id]}.{node.attr}"


def test_the_web_does_not_write_to_the_store_itself():
    writers = {
        f"{module}.{node.name}"
        for module, source in modules("store")
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and WRITES.search(ast.unparse(node))
    }
    assert {"trainer.store.sessions.start", "trainer.store.drafts.keep"} <= writers
    for module, source in modules("web"):
        assert not WRITES.search(source), module
        assert not writers.intersection(names_used(source)), module
