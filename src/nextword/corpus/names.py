"""What the name of a file says, wherever the file lies."""

import re

GLOB = re.compile(r"[*?\[]")
# Beside dot files: what macOS and Windows leave in folders, and Office's lock files.
_HIDDEN = re.compile(r"(?i)(^|/)(\.[^./]|~\$|(__MACOSX|desktop\.ini|(eh)?thumbs\.db)(/|$))")


def is_hidden(relative_path: str) -> bool:
    return bool(_HIDDEN.search(relative_path))
