"use strict";
{
  const MOST = 40, EXCERPT = 180;
  const [input, found, list] = ["query", "found", "matches"].map((id) => document.getElementById(id));
  // Without accents, case or the kind of dash, and of the same length, so that an offset holds in the text itself.
  const fold = (text) => text.replace(/[^\0-\x7f]/g, (c) => (/[–—]/.test(c) ? "-" : c === "’" ? "'" : c.normalize("NFD")[0])).toLowerCase();
  const entries = window.stepcheckIndex.map((entry) => ({ ...entry, head: fold(`${entry.label} ${entry.title}`), body: fold(entry.text) }));

  function element(tag, ...children) {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  }

  function score(entry, words) {
    const scores = words.map((word) => 10 * entry.head.includes(word) + Math.min(3, entry.body.split(word).length - 1));
    const phrase = words.join(" ");
    return scores.includes(0) ? 0 : scores.reduce((a, b) => a + b) + 20 * entry.head.includes(phrase) + 5 * entry.body.includes(phrase);
  }

  function excerpt({ text, body }, words) {
    const word = [words.join(" "), ...words].find((word) => body.includes(word));
    if (!word) return [text.slice(0, EXCERPT), text.length > EXCERPT ? "…" : ""];
    const at = body.indexOf(word), end = at + word.length, start = at < 60 ? 0 : text.lastIndexOf(" ", at - 50) + 1;
    return [start ? "…" : "", text.slice(start, at), element("mark", text.slice(at, end)), text.slice(end, end + EXCERPT - 60), text.length > end + EXCERPT - 60 ? "…" : ""];
  }

  function match(entry, words) {
    const link = element("a", [entry.label, entry.title].filter(Boolean).join(" · "));
    link.href = entry.url;
    return element("li", link, " ", element("small", entry.chapter), element("p", ...excerpt(entry, words)));
  }

  function search() {
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    const ranked = words.length ? entries.map((entry) => [score(entry, words), entry]).filter(([points]) => points) : [];
    ranked.sort((a, b) => b[0] - a[0]);
    list.replaceChildren(...ranked.slice(0, MOST).map(([, entry]) => match(entry, words)));
    const count = ranked.length === 1 ? "1 match" : `${ranked.length || "No"} matches`;
    found.textContent = words.length ? count + (ranked.length > MOST ? `; the best ${MOST} are shown` : "") : "";
  }

  input.parentElement.hidden = false;
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.oninput = () => {
    history.replaceState(null, "", `?q=${encodeURIComponent(input.value)}`);
    search();
  };
  input.focus();
  search();
}
