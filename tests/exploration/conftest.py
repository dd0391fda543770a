import pytest

import nextword


@pytest.fixture
def explored(tmp_path):
    """Explore English sources, given as a list of lines under each name."""

    def explore(sources, **options):
        paths = [tmp_path / f"{name}.txt" for name in sources]
        for path, lines in zip(paths, sources.values(), strict=True):
            path.parent.mkdir(exist_ok=True)
            path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return nextword.explore(paths, **{"lang": "en", "format": "text"} | options)

    return explore
