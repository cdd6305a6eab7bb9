"""The catalogs, their updater, and text that is produced outside the app."""

import ast
import json
import re
import shutil
from html import unescape
from string import Formatter

import pytest
from markdown_it import MarkdownIt

from gnb import i18n
from gnb.cli.main import main
from gnb.data import load_builtin
from gnb.data.builtin_names import DISPLAY_NAMES
from gnb.exercises.exercise import ExerciseKind, ExerciseSpec
from gnb.exercises.generation import generate_exercise
from gnb.exercises.sheets import build_sheet_html, build_solution_html
from gnb.formatting import format_list, join_sentences
from gnb.i18n import Message, _, bind_language, ngettext, use_language, use_names
from gnb.live.text import parse_markdown
from gnb.markdown import format_name, format_token
from tests.support.visible_text import find_english
from tools.update_translations import (
    extract_catalog,
    extract_python,
    extract_template,
    find_untranslated,
    list_forms,
    read_catalog,
    update_catalog,
)

CATALOG_PATHS = sorted(i18n.CATALOG_DIRECTORY.glob("*.po"))
DISPLAY_FUNCTION = re.compile(
    r".*\.(info|warning|caption|markdown|subheader|toast|spinner|card|expander|popover|metric"
    r"|\w*button|toggle|checkbox|radio|selectbox|multiselect|\w+_input|text_area|segmented_control)"
    r"|st\.error|render_(headline|download)|select_(choice|segment|names?)"
)
each_catalog = pytest.mark.parametrize("path", CATALOG_PATHS, ids=lambda path: path.stem)


def list_pairs(path):
    """Return (English, translation) for every form. Of two English forms, the plural is taken."""
    entries = [entry for entry in read_catalog(path) if entry.id]
    return [(list_forms(x.id)[-1], form) for x in entries for form in list_forms(x.string) if form]


def get_fields(template):
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def get_markup(template):
    return template.count("**"), sorted(re.findall(r"`[^`]+`|<br>|:\w+\[|\n", template))


def is_bold_rendered(template, value):
    markdown = re.sub(r"\{[^}]*\}", value, template)
    tokens = MarkdownIt().parseInline(markdown)[0].children
    live_count = sum(span["isBold"] for span in parse_markdown(markdown))
    return sum(x.type == "strong_open" for x in tokens) == live_count == markdown.count("**") / 2


def list_html_texts(html):
    return map(
        unescape, re.split(r"<[^>]+>", re.sub(r"(?s)<(script|style|pre)\b.*?</\1>", "", html))
    )


@each_catalog
def test_catalog_has_exactly_the_texts_of_the_source(path):
    """After a failure, run `make translations`."""
    catalog = read_catalog(path)
    source_ids, ids = ({(x.id, x.context) for x in each} for each in (extract_catalog(), catalog))
    assert ids == source_ids
    assert [entry.id for entry in find_untranslated(catalog)] == []


@each_catalog
def test_translations_keep_fields_format_specs_and_markup(path):
    pairs = list_pairs(path)
    assert [pair for pair in pairs if get_fields(pair[0]) != get_fields(pair[1])] == []
    assert [pair for pair in pairs if get_markup(pair[0]) != get_markup(pair[1])] == []


@each_catalog
@pytest.mark.parametrize("value", ["名", "(91%)"])
def test_bold_text_renders_whatever_fills_the_fields(path, value):
    assert not is_bold_rendered("**粗体。**其余", value)
    assert [text for _, text in list_pairs(path) if not is_bold_rendered(text, value)] == []


def find_untranslated_arguments(source):
    """Return the English literals that `source` passes straight to a display function."""
    literals = []
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and DISPLAY_FUNCTION.fullmatch(ast.unparse(call.func)):
            keywords = [x.value for x in call.keywords if x.arg in ("label", "help", "placeholder")]
            for argument in [*call.args[:1], *keywords]:
                parts = argument.values if isinstance(argument, ast.JoinedStr) else [argument]
                literals += [str(x.value) for x in parts if isinstance(x, ast.Constant)]
    return find_english(literals)


def test_no_literal_is_displayed_without_gettext():
    example = 'st.info(f"Only {n}"), area.button(_("Go"), help="Starts")'
    assert find_untranslated_arguments(example) == ["Only ", "Starts"]
    paths = (i18n.CATALOG_DIRECTORY.parent / "ui").rglob("*.py")
    assert [text for x in paths for text in find_untranslated_arguments(x.read_text())] == []


def test_names_in_one_data_set_stay_distinct():
    for name in ("Iris", "Wine", "Breast cancer", "Palmer penguins"):
        data = load_builtin(name)
        names = {*data.feature_types, *data.class_names}
        with use_language("zh"), use_names(data.builtin_names):
            translated = set(map(i18n.translate_name, names))
        assert len(translated - names) == len(names)


def test_word_that_spells_a_name_is_not_translated():
    with use_language("zh"), use_names(DISPLAY_NAMES):
        assert (format_name("spam"), format_token("spam")) == ("垃圾短信", "spam")


def test_extraction_finds_every_kind_of_call():
    source = """
lazy from gnb.i18n import _
print(f"{_('a')}", _("b {x}", x=N_("c")), ngettext("d", "ds", 2), _(variable))
raise Error(Message("code", "e" "f"), PluralMessage("code", "g", "gs", 2))
"""
    expected = [("a",), ("b {x}",), ("c",), ("d", "ds"), ("ef",), ("g", "gs")]
    assert [text.ids for text in extract_python(source)] == expected
    template = "{{ _('h') }}{% trans %}i{% endtrans %}{{ ngettext('j', 'js', n) }}"
    assert [text.ids for text in extract_template(template)] == [("h",), ("i",), ("j", "js")]
    with pytest.raises(ValueError, match="literal"):
        list(extract_python("_(f'{x} rows')"))


def test_update_keeps_translations_drops_stale_ones_and_guesses_none(tmp_path):
    path = shutil.copy(i18n.CATALOG_DIRECTORY / "zh.po", tmp_path / "zh.po")
    (tmp_path / "page.py").write_text('_("Confusion matrix"), _("Confusion matrix!")')
    update_catalog(path, extract_catalog(tmp_path))
    assert list_pairs(path) == [("Confusion matrix", "混淆矩阵")]
    assert [entry.id for entry in find_untranslated(read_catalog(path))] == ["Confusion matrix!"]


def test_one_new_catalog_adds_a_language(tmp_path, monkeypatch, request):
    (tmp_path / "page.py").write_text('_("Seed")')
    update_catalog(path := tmp_path / "de.po", extract_catalog(tmp_path))
    path.write_text(path.read_text().replace('"Seed"\nmsgstr ""', '"Seed"\nmsgstr "Startwert"'))
    monkeypatch.setattr(i18n, "CATALOG_DIRECTORY", tmp_path)
    i18n.list_languages.cache_clear()
    request.addfinalizer(i18n.list_languages.cache_clear)
    assert i18n.match_language(["fr", "de-AT", "en"]) == "de"
    with use_language("de"):
        assert (_("Seed"), i18n.get_language_name("de")) == ("Startwert", "Deutsch")


def test_lists_sentences_and_plurals_follow_the_language():
    with use_language("zh"):
        assert format_list(["甲", "乙", "丙"]) == "甲、乙和丙"
        assert join_sentences([_("The column to predict.")] * 2) == "要预测的列。要预测的列。"
        assert ngettext("{count:,} feature off", "{count:,} features off", 1) == "关闭了 1 个特征"
    assert join_sentences(["A.", "", "B."]) == "A. B."


def test_bound_function_runs_in_the_language_of_its_creation():
    message = Message("missing", "missing")
    with use_language("zh"):
        format_later = bind_language(message.__str__)
    assert (format_later(), str(message)) == ("缺失", "missing")


@pytest.mark.parametrize("kind", ExerciseKind)
def test_printed_exercises_hold_no_english(kind):
    with use_language("zh"):
        exercise = generate_exercise(ExerciseSpec(kind))
        pages = build_sheet_html(exercise), build_solution_html(exercise)
    for html in pages:
        assert '<html lang="zh">' in html
        assert find_english(list_html_texts(html)) == []


def test_report_is_translated_but_its_script_is_not(tmp_path):
    path = tmp_path / "report.html"
    assert main(["report", "Iris", "-o", str(path), "--lang", "zh", "--include-rows"]) == 0
    html = path.read_text(encoding="utf-8")
    assert '<html lang="zh">' in html and "山鸢尾" in html
    assert find_english(list_html_texts(html)) == []
    assert "setosa" not in html and "sepal length" not in html
    assert re.search(r"load_builtin\(&#39;Iris&#39;\)", html)


def test_model_file_keeps_the_original_names(tmp_path):
    path = tmp_path / "model.json"
    assert main(["train", "Iris", "-o", str(path), "--lang", "zh"]) == 0
    content = json.dumps(json.loads(path.read_text(encoding="utf-8")), ensure_ascii=False)
    assert "setosa" in content and "鸢尾" not in content
