"""What the plugin's source must keep to, since it runs in the editors' own Python."""

import ast
import sys
from pathlib import Path
from string import Formatter

from hypothesis import given, settings
from hypothesis import strategies as st

import hanfill_plugin
from hanfill.licence import NOTICE, OWN_SOURCE_NOTICE
from hanfill_plugin import text
from hanfill_plugin.chinese import CHINESE
from hanfill_plugin.marks import Mark, our_lines, with_our_lines


def nodes():
    for path in Path(hanfill_plugin.__file__).parent.rglob("*.py"):
        yield from ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 8)))


def test_it_imports_only_the_standard_library_and_the_editors():
    modules = {node.module for node in nodes() if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes() if isinstance(node, ast.Import) for name in node.names}
    outside = {module.split(".")[0] for module in modules} - sys.stdlib_module_names
    assert outside == {"hanfill_plugin", "fontforge", "GlyphsApp", "AppKit"}


def test_every_text_has_a_translation_with_the_same_fields():
    calls = [node for node in nodes() if isinstance(node, ast.Call) and node.args]
    calls = [call for call in calls if ast.unparse(call.func) in ("tr", "text.tr", "command")]
    texts = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert texts | {NOTICE, OWN_SOURCE_NOTICE} == set(CHINESE)
    for pair in CHINESE.items():
        english, chinese = ({field for _, field, _, _ in Formatter().parse(text) if field} for text in pair)
        assert english == chinese, pair


def test_the_language_is_chosen_as_fontforge_chooses_it(monkeypatch):
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES":
        monkeypatch.delenv(name, raising=False)
    for name, value, expected in ("LANG", "zh_TW.UTF-8", "补全所选"), ("LC_ALL", "de_DE", "Fill Selected"):
        monkeypatch.setenv(name, value)
        text.use_language(text._system_language())
        assert text.tr("Fill Selected") == expected


@settings(derandomize=True, deadline=None)
@given(st.text(), st.lists(st.tuples(st.text(), st.none() | st.text())), st.text())
def test_a_mark_and_the_designers_comment_both_come_back(comment, origins, reason):
    mark = Mark("abc", tuple(origins), 2, "def", ("code",), 0)
    marked = with_our_lines(comment, [*mark.notes([reason]), mark.dumps()])
    assert Mark.loads(our_lines(marked)[-1]) == mark
    assert max("".join(our_lines(marked))) <= "\uffff"
    assert with_our_lines(marked, []) == comment
