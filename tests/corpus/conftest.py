import pytest

from nextword.corpus import Reading, open_corpus


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read():
    """Return the documents of some inputs."""

    def read(inputs, **options):
        sources = open_corpus(inputs, Reading(**options)).sources
        blocks = [block for source in sources for block in source.blocks()]
        assert all(block.endswith(b"\n") for block in blocks)
        return b"".join(blocks).decode().split("\n")[:-1]

    return read


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("nextword.corpus.source.BLOCK_SIZE", 7)
    monkeypatch.setattr("nextword.corpus.lines.BLOCK_SIZE", 7)
