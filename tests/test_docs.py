"""The manual: its examples run, its links lead somewhere, and its references match the code."""

import doctest
import inspect
import pkgutil
import re
import shlex
from collections import Counter
from importlib import import_module

import click
import pytest

import fstseg
from conftest import ROOT, examples_pass
from fstseg import cli

PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/*.md", "examples/*/*.md", "models/*/*.md")
    for path in ROOT.glob(pattern)
)
# Its examples run in test_adapters.py and test_spark.py, where their libraries are loaded already.
RUN_ELSEWHERE = ("docs/pipelines.md",)
SOURCES = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("fstseg/**/*.py"))
COMMANDS = {name: cli.group.get_command(None, name) for name in cli.group.list_commands(None)}


def read(name):
    return (ROOT / name).read_text("utf-8")


def with_examples(names):
    return [name for name in names if ">>> " in read(name) and name not in RUN_ELSEWHERE]


def prose(text):
    return re.sub(r"(?ms)^```.*?^```", "", text)


def code(text):
    return "\n".join(re.findall(r"(?ms)^```.*?^```|^    [^\n]*", text))


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", prose(text))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def sections(page):
    return dict(re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", read(page)))


def rows(section):
    """The cells of each table row that opens with code."""
    return [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("| `")]


def flags_in(text):
    return set(re.findall(r"`(--?[a-z][\w-]*)", text))


def signature(name, function):
    """As the manual writes it: with no `self` and no types."""
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


@pytest.mark.parametrize("page", with_examples(PAGES))
def test_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert examples_pass(read(page))


@pytest.mark.parametrize("source", with_examples(SOURCES))
def test_examples_in_docstrings_run(source):
    name = source.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    failed, attempted = doctest.testmod(import_module(name))
    assert (failed, attempted) == (0, read(source).count(">>> "))


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    text = re.sub(r"`[^`\n]*`", "", prose(read(page)))
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", text):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(read(target))):
            broken.append(link)
    assert not broken


@pytest.mark.parametrize("page", PAGES)
def test_commands_of_a_page_are_well_formed(page):
    for line in re.findall(r"(?m)(?:^ *|\| |\$ )fstseg ([a-z]+ [^|&\n]*)", code(read(page))):
        name, *arguments = shlex.split(line, comments=True)
        COMMANDS[name].make_parser(click.Context(COMMANDS[name])).parse_args(arguments)


def test_cli_page_has_a_section_for_each_command():
    assert set(sections("docs/cli.md")) == {"Shared options", *COMMANDS}


@pytest.mark.parametrize("name", COMMANDS)
def test_cli_page_gives_just_the_arguments_options_and_choices_of_a_command(name):
    page, command = sections("docs/cli.md"), COMMANDS[name]
    own, shared = page[name], page["Shared options"]
    options = [param for param in command.params if isinstance(param, click.Option)]
    assert flags_in(own) <= {flag for option in options for flag in option.opts}
    for option in options:
        text = own if option.opts[-1] in flags_in(own) else shared
        assert set(option.opts) <= flags_in(text)
        if isinstance(option.type, click.Choice):
            assert all(f"`{choice}`" in text for choice in option.type.choices)
        if type(option.default) is int:
            assert f"{option.default:,} by default" in text

    _, *arguments = command.collect_usage_pieces(click.Context(command))
    assert " ".join(["`fstseg", name, *arguments]) in own


def test_each_shared_option_of_the_cli_page_is_shared():
    taken = Counter(flag for each in COMMANDS.values() for p in each.params for flag in p.opts)
    assert all(taken[flag] > 1 for flag in flags_in(sections("docs/cli.md")["Shared options"]))


def test_api_page_gives_the_signatures_of_the_segmenter():
    section = sections("docs/api.md")["Segmenter"]
    assert signature("Segmenter", fstseg.Segmenter) in " ".join(section.split())
    methods = inspect.getmembers(fstseg.Segmenter, inspect.isfunction)
    assert {row[0] for row in rows(section) if "(" in row[0]} == {
        f"`{signature(name, method)}`" for name, method in methods if not name.startswith("_")
    }


def test_api_page_gives_the_attributes_of_a_token():
    listed = re.findall(r"\w+", " ".join(row[0] for row in rows(sections("docs/api.md")["Token"])))
    assert set(listed) == {name for name in dir(fstseg.Token) if not name.startswith("_")}


def test_api_page_names_all_that_is_exported_and_nothing_that_is_gone():
    page = read("docs/api.md")
    assert all(re.search(rf"`(fstseg\.)?{name}`", page) for name in fstseg.__all__)
    assert all(map(pkgutil.resolve_name, re.findall(r"`(fstseg\.[\w.]+)`", page)))
