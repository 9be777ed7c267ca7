"""The search index. It is a script, because a page opened from `file://` may load one but may not fetch."""

import json
from collections import defaultdict

from .outline import Outline, Target, plain

SHORT_FORMULA = 12  # characters of LaTeX; a longer formula would be noise in an excerpt


def search_index(outline: Outline) -> bytes:
    words: dict[Target, list[str]] = defaultdict(list)
    for chapter in outline.chapters:
        gap = ""
        for element in chapter.document.walk():
            if element.kind in ("paragraph", "cell", "heading") or "display" in element.attributes:
                gap = " "
            if element.text and (owner := outline.owners.get(element.place)):
                long = element.kind == "math" and len(element.text) > SHORT_FORMULA
                words[owner].append(gap + ("…" if long else plain([element])))
                gap = ""
    entries = [_entry(target, " ".join("".join(words[target]).split())) for target in outline.results]
    return f"window.stepcheckIndex = {json.dumps(entries, ensure_ascii=False, separators=(',', ':'))};\n".encode()


def _entry(target: Target, text: str) -> dict[str, str]:
    title = plain(target.title)
    return {
        "url": target.url,
        "label": f"{target.label} {target.number}".strip(),
        "title": title,
        "chapter": plain(target.chapter.title),
        "text": text.removeprefix(title).lstrip(),
    }
