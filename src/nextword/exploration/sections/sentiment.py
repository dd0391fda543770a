"""The mood of English lines, by VADER's lexicon and rules."""

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from nextword.exploration.frequencies import Figures, share
from nextword.exploration.sections.sampled import Judged, judge_samples, sample_size
from nextword.exploration.study import Study, View

_LINES_OF_A_PART = 2000
# As VADER's authors advise.
_NEUTRAL_WITHIN = 0.05


def sentiment(study: Study) -> list[Figures]:
    if study.corpus.language != "en":
        return [{"sentiment": None} for _ in study.views]
    scores = SentimentIntensityAnalyzer().polarity_scores
    samples = judge_samples(study, lambda line: scores(line)["compound"], _LINES_OF_A_PART)
    return [{"sentiment": _describe(*pair)} for pair in zip(study.views, samples, strict=True)]


def _describe(view: View, sample: list[Judged[float]]) -> Figures:
    lines = sum(judged.weight for judged in sample)
    positive = sum(judged.weight for judged in sample if judged.verdict >= _NEUTRAL_WITHIN)
    negative = sum(judged.weight for judged in sample if judged.verdict <= -_NEUTRAL_WITHIN)
    mean = share(sum(judged.weight * judged.verdict for judged in sample), lines)
    # A line that stands for itself alone adds no error.
    variance = sum(j.weight * (j.weight - 1) * (j.verdict - mean) ** 2 for j in sample)
    return {
        **sample_size(view, sample),
        "mean": mean,
        "standard_error": share(variance**0.5, lines),
        "positive": share(positive, lines),
        "neutral": share(max(0, lines - positive - negative), lines),
        "negative": share(negative, lines),
    }
