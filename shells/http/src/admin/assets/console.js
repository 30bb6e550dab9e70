// Conveniences only: every page and action works without this file.

const REFRESH_MS = 5000;

// `/` goes to the search box. `j` and `k` walk the rows of the lists, and Enter opens one.
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  if (isTyping && event.key === "Escape") event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    event.preventDefault();
    document.querySelector("#search")?.select();
  }
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    const rows = [...document.querySelectorAll("tbody tr:has(a)")];
    rows[rows.indexOf(document.activeElement.closest("tr")) + step]?.querySelector("a").focus();
  }
});

// A click anywhere in a row follows its main link, unless it selects text.
addEventListener("click", ({ target }) => {
  if (target.closest("a, button, input, label, summary") || getSelection().toString()) return;
  target.closest("tr")?.querySelector("a.row")?.click();
});

// Leaves the empty fields of a filter out of the address.
addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "get") return;
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
}, true);

// A live page is replaced with a fresh copy, and the focus stays where it was.
async function refresh() {
  const main = document.querySelector("main");
  if (!document.hidden && !getSelection().toString()) {
    try {
      const answer = await fetch(location.href, { signal: AbortSignal.timeout(3 * REFRESH_MS) });
      if (answer.status === 401) return location.reload();
      if (!answer.ok) throw new Error(answer.statusText);
      const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
      const focused = [...main.querySelectorAll("a, summary")].indexOf(document.activeElement);
      fresh.querySelector("details")?.toggleAttribute("open", !!main.querySelector("details[open]"));
      main.replaceChildren(...fresh.querySelector("main").childNodes);
      main.querySelectorAll("a, summary")[focused]?.focus({ preventScroll: true });
    } catch {
      const live = main.querySelector(".live");
      live.classList.add("lost");
      live.textContent = `No answer since ${live.dataset.at}`;
    }
  }
  setTimeout(refresh, REFRESH_MS);
}

if (document.querySelector(".live")) setTimeout(refresh, REFRESH_MS);

// On a phone, the current section may lie beyond the edge.
const section = document.querySelector("aside [aria-current]");
if (section) section.parentNode.scrollLeft = section.offsetLeft - (innerWidth - section.offsetWidth) / 2;
