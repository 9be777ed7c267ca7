// Added to each page by `stepcheck serve`: waits for the next version of the site, and swaps it in where the page stands.
(async () => {
  let version = document.currentScript.dataset.version;
  const next = (target, event) => new Promise((resume) => target.addEventListener(event, resume, { once: true }));
  const folds = () => [...document.querySelectorAll("details")];
  const sheets = (page) => [...page.querySelectorAll("link[rel=stylesheet]")].map((link) => link.getAttribute("href"));
  const styles = async (page) => (await Promise.all(sheets(page).map(async (url) => (await fetch(url)).text()))).join();
  const style = await styles(document);

  async function refresh() {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    if (sheets(page).join() !== sheets(document).join()) return location.reload();
    const [left, top] = [scrollX, scrollY];
    const opened = folds().map((fold) => fold.open);
    document.body.replaceChildren(...page.body.childNodes);
    document.title = page.title;
    folds().forEach((fold, index) => (fold.open ||= opened[index]));
    scrollTo({ left, top, behavior: "instant" });
    dispatchEvent(new Event("DOMContentLoaded")); // the site's own script sets its controls up on this
    if ((await styles(page)) !== style) location.reload();
  }

  for (;;) {
    try {
      // A browser allows one server six connections, so a hidden tab gives its own up.
      if (document.hidden) await next(document, "visibilitychange");
      const latest = await (await fetch(`/.stepcheck/version?after=${version}`)).text();
      if (latest !== version) await refresh();
      version = latest;
    } catch {
      await new Promise((resume) => setTimeout(resume, 500)); // the server is restarting
    }
  }
})();
