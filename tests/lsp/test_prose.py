import io
import random
import tokenize
from pathlib import Path

import pytest

from nextword.lsp import prose
from nextword.lsp.document import Document
from nextword.lsp.prose import Prose
from nextword.lsp.syntax import syntax_of


def passage(language, marked, name=""):
    before, _, after = marked.partition("|")
    return Prose(Document(before + after), syntax_of(language, name)).at(len(before))


@pytest.mark.parametrize(
    ("language", "marked", "before"),
    [
        ("text", "C# is\r\nfun, // and|", "C# is\nfun, // and"),
        ("gitcommit", "Fix the|", "Fix the"),
        ("markdown", "```py\nx\n```\nSo `y` is|", "```py\nx\n```\nSo `y` is"),
        ("python", "x = '#'  # see you|", "see you"),
        ("python", "# Old.\nx = 1\n    # Thank you\n    # for |", "Thank you\nfor "),
        ("python", 'def f():\n    """Return the\n    best |"""', "Return the\nbest "),
        ("c", "#include <a.h>\nchar c = '\"'; /* see you|", "see you"),
        ("java", "/**\n * Thank you\n * for |\n */", "\nThank you\nfor "),
        ("rust", "fn f<'a>(x: &'a str) {} /// see you|", "see you"),
        ("javascript", "x = `\n`;// see you|", "see you"),
        ("lua", "--[[ see\nyou|", "see\nyou"),
        ("sql", "select '''' -- see you|", "see you"),
        ("emacs-lisp", "(f 'a) ;; see you|", "see you"),
        ("yaml", "a: it's # see you|", "see you"),
        ("html", "<p><!-- see you| -->", "see you"),
        ("vim", '" see you|', "see you"),
    ],
)
def test_prose_comes_without_its_marks(language, marked, before):
    assert passage(language, marked).before == before


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("markdown", "````\n```\nsee you|"),
        ("markdown", "Run `see you|`"),
        ("python", "# Old.\nsee|"),
        ("python", "see|  # you"),
        ("python", 'print("a # see you|'),
        ("python", 'x = """\n# see you|\n"""'),
        ("python", '"""Done."""|'),
        ("python", "x = a // see|"),
        ("c", "#include see|"),
        ("c", "/* a */|"),
        ("go", "x := `\n// see you|"),
        ("javascript", 'get("http://see|'),
        ("sh", "echo $# see|"),
        ("sh", "#!/usr/bin/env see|"),
        ("yaml", 'a: "b # see|"'),
        ("vim", 'echo "see you|'),
    ],
)
def test_code_is_not_prose(language, marked):
    assert passage(language, marked) is None


def test_an_editors_own_name_for_a_language_gives_way_to_the_files():
    assert passage("shellscript", "echo see|", "run.sh") is None
    assert passage("typescriptreact", "/* see| you */ f()", "a.tsx") == ("see", " you ")


def test_it_agrees_with_pythons_tokenizer_while_the_file_changes():
    draw = random.Random(1)
    text = Path(prose.__file__).read_text("utf-8") * 2
    document = Document(text)
    found = Prose(document, syntax_of("python", ""))
    for _ in range(4):
        lines = text.splitlines(keepends=True)
        for token in draw.sample(list(tokenize.generate_tokens(io.StringIO(text).readline)), 300):
            if len(token.string.strip()) > 3:
                offset = len("".join(lines[: token.start[0] - 1])) + token.start[1] + 3
                is_prose = token.type == tokenize.COMMENT or token.string.startswith('"""')
                assert (found.at(offset) is not None) == is_prose, token
        added = "# A comment's line.\n" * draw.randrange(9)
        text = added + text
        document.replace(0, 0, added)
        found.note_edit(0)


@pytest.mark.parametrize("part", ['def f():\n    """Why."""\n\n', "# One comment, without end.\n"])
def test_the_end_of_a_huge_file_is_found_without_reading_it_all(part, monkeypatch):
    document = Document(part * 40_000 + "x = 1  # see you")
    lengths, read = [], document.read
    monkeypatch.setattr(document, "read", lambda a, b: lengths.append(b - a) or read(a, b))
    found = Prose(document, syntax_of("python", ""))
    assert found.at(len(document)).before == "see you"
    assert max(lengths) < len(document) / 5
    lengths.clear()
    assert found.at(len(document) - 11) is None
    assert max(lengths) < 5000
