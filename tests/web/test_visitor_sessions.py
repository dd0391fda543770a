from contextlib import closing

import pytest

from nextword.web.site import Site
from nextword.web.visitor_sessions import VisitorSessions


@pytest.mark.parametrize(
    ("opening", "is_secret"),
    [
        ("Password:\n", True),
        ("The password? ", True),
        ("My password is ", True),
        ("I lost my password. ", False),
    ],
)
def test_a_secret_is_withheld_when_its_name_came_in_the_piece_before(
    everyday, tmp_path, opening, is_secret
):
    with closing(VisitorSessions(Site({"en": everyday}), tmp_path / "me.db")) as sessions:
        for piece in (opening, "good morning. ", "Thank you. "):
            sessions.learn("en", piece)
        learned = {entry.word.lower() for entry in sessions.home.words()}
    assert "thank" in learned
    assert ("morning" not in learned) == is_secret
