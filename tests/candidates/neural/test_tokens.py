import json

import pytest
from tiny_llama import byte_level_tokenizer

from nextword.candidates.neural.tokens import Tokens

PADDING = {
    "strategy": {"Fixed": 32},
    "direction": "Right",
    "pad_to_multiple_of": None,
    "pad_id": 0,
    "pad_type_id": 0,
    "pad_token": "<start>",
}
TRUNCATION = {"direction": "Right", "max_length": 6, "strategy": "LongestFirst", "stride": 0}


@pytest.mark.parametrize("stored", [{"padding": PADDING}, {"truncation": TRUNCATION}])
def test_stored_padding_and_truncation_are_cleared(tmp_path, stored):
    def encoded(settings):
        (tmp_path / "tokenizer.json").write_text(json.dumps(byte_level_tokenizer() | settings))
        return Tokens(tmp_path).encode("see you next week, the cat and the dog")

    assert encoded(stored) == encoded({})
