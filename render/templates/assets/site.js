// Comforts only: the site reads, and its evidence opens, without this file.
"use strict";
{
  const root = document.documentElement;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  // Storage is refused in some private windows; the theme then lasts for one page.
  const stored = (action) => { try { return action(localStorage); } catch { return null; } };

  root.dataset.theme = stored((storage) => storage.getItem("stepcheck-theme")) ?? "";

  function offerThemes() {
    for (const button of all(".theme")) {
      button.hidden = false;
      button.onclick = () => {
        const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
        root.dataset.theme = dark ? "light" : "dark";
        stored((storage) => storage.setItem("stepcheck-theme", root.dataset.theme));
      };
    }
  }

  // What scrolls sideways must be reachable by keyboard; what does not should cost no key press.
  function watchScrollers() {
    const observer = new ResizeObserver((entries) => {
      for (const { target } of entries) {
        if (target.scrollWidth > target.clientWidth + 1) target.tabIndex = 0;
        else target.removeAttribute("tabindex");
      }
    });
    document.fonts.ready.then(() => all(".scrolls, .cells, .wide, .finding, .statement").forEach((box) => observer.observe(box)));
  }

  function lightMap() {
    const rows = all(".map li"), arcs = all(".map path");
    const light = (row) => {
      const lit = arcs.filter((arc) => arc.dataset.ends.split(" ").includes(String(row)));
      const ends = new Set(lit.flatMap((arc) => arc.dataset.ends.split(" ")));
      arcs.forEach((arc) => arc.classList.toggle("lit", lit.includes(arc)));
      rows.forEach((item, index) => item.classList.toggle("lit", ends.has(String(index))));
    };
    rows.forEach((item, row) => ["pointerenter", "focusin"].forEach((event) => item.addEventListener(event, () => light(row))));
  }

  addEventListener("DOMContentLoaded", () => { offerThemes(); watchScrollers(); lightMap(); });

  addEventListener("click", ({ target }) => {
    if (target.closest(".computed")) target.closest(".row, .formula")?.querySelector(".mark")?.click();
    if (target.closest("a")) target.closest(":popover-open")?.hidePopover();
  });

  addEventListener("toggle", ({ target, newState }) => {
    if (!target.matches(".evidence")) return;
    const mark = document.getElementById(target.id.replace(/-evidence$/, ""));
    const step = mark.closest(".row, .formula"), sheet = target.getBoundingClientRect();
    step.classList.toggle("examined", newState === "open");
    // On a narrow screen the evidence rises from the bottom, and must not hide its step.
    const hidden = step.getBoundingClientRect().bottom + 12 - sheet.top;
    if (newState === "open" && sheet.bottom >= innerHeight - 1 && hidden > 0) scrollBy(0, hidden);
  }, true);

  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    (document.getElementById("query") ?? document.querySelector("[name=q]")).focus();
  });

  let unfolded = [];
  addEventListener("beforeprint", () => (unfolded = all("details.block:not([open]), .fold:not([open])")).forEach((fold) => (fold.open = true)));
  addEventListener("afterprint", () => unfolded.forEach((fold) => (fold.open = false)));
}
