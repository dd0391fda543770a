import json

from nextword.web import feedback
from nextword.web.feedback import FeedbackLog, VisitFeedback, VisitReport


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_visit_writes_few_rows_and_the_last_is_final(tmp_path):
    path = tmp_path / "feedback.jsonl"
    visit = VisitFeedback(FeedbackLog(path))
    visit.flush()
    assert rows(path) == []
    for words in range(100):
        visit.update(VisitReport(visit="0123abcd", model="en", words=words, rating=1 + words % 5))
    visit.flush()
    assert len(rows(path)) == feedback.MAX_RATINGS + 1
    assert rows(path)[-1]["words"] == 99


def test_a_full_file_is_the_owners_trouble(tmp_path, monkeypatch, caplog):
    path = tmp_path / "feedback.jsonl"
    monkeypatch.setattr(feedback, "MAX_FILE_BYTES", 10)
    visit = VisitFeedback(FeedbackLog(path))
    for rating in (1, 2):
        visit.update(VisitReport(visit="0123abcd", model="en", rating=rating))
    assert len(rows(path)) == 1
    assert "at its limit" in caplog.text
