// Added to each page by `stepcheck serve`: waits for the next version of the site, and swaps it in where the page stands.
(async () => {
  let version = document.currentScript.dataset.version;
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  const folds = () => [...document.querySelectorAll("details")];
  const name = (fold, index) => fold.id || index;

  async function refresh() {
    const response = await fetch(location.href, { cache: "no-store" });
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    const [left, top] = [scrollX, scrollY];
    const opened = new Set(folds().flatMap((fold, index) => (fold.dataset.opened ? [name(fold, index)] : [])));
    const [here, there] = [document, next].map((page) => page.querySelector("main"));
    if (here && there) here.replaceChildren(...there.childNodes);
    else document.body.replaceChildren(...next.body.childNodes);
    document.title = next.title;
    folds().forEach((fold, index) => {
      if (opened.has(name(fold, index))) fold.open = fold.dataset.opened = "yes";
    });
    scrollTo({ left, top, behavior: "instant" });
    document.dispatchEvent(new Event("stepcheck:updated"));
  }

  // Only what the author opened stays open: the site itself opens a failed step, and closes it once mended.
  document.addEventListener("click", (event) => {
    const fold = event.target.closest("summary")?.parentElement;
    if (fold) fold.dataset.opened = fold.open ? "" : "yes";
  });

  for (;;) {
    try {
      // A browser allows a server six connections, so hidden tabs give theirs up.
      if (document.hidden) await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
      const latest = await (await fetch(`/.stepcheck/version?after=${version}`, { cache: "no-store" })).text();
      if (latest !== version) await refresh();
      version = latest;
    } catch {
      await pause(500); // the server is restarting
    }
  }
})();
