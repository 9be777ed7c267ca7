"""Plain text, which prints everything but the comments to stepcheck."""

import re

from ..positions import Source, directive

_COMMENT = re.compile(r"(?:#|%|//|<!--)[ \t]*(stepcheck\s*:.*?)(?:-->)?$", re.MULTILINE)


def printed(source: Source) -> Source:
    return source.sub(_COMMENT, lambda comment: directive(comment[1]))
