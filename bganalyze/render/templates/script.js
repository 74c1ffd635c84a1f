// Sorts, searches and folds the tables of a page, and keeps their headings in view.
const FOLDED_ROWS = 25;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFKD").replace(/\p{M}|\s/gu, "").toLowerCase();
const search = document.querySelector(".search input");
const isWanted = (node) => {
  const wanted = plain(search.value);
  return !wanted || all(".name", node).some((name) => plain(name.textContent).includes(wanted));
};

class Listing {
  constructor(node) {
    this.body = node.querySelector("tbody, .rows");
    this.hasNames = Boolean(this.body.querySelector(".name"));
    this.isOpen = node.matches(".whole");
    this.more = Object.assign(document.createElement("button"), { className: "more" });
    this.none = Object.assign(document.createElement("p"), { className: "quiet", textContent: "No row here has that name." });
    node.querySelector(".scroll, .rows").after(this.more, this.none);
    this.more.addEventListener("click", () => this.open());
    for (const heading of all(".sortable th", node)) heading.addEventListener("click", () => this.sort(heading));
  }

  // Returns how many rows the search found.
  draw() {
    const rows = [...this.body.children];
    const found = this.hasNames ? rows.filter(isWanted) : rows;
    const isFolded = !this.isOpen && found.length > 1.5 * FOLDED_ROWS;
    for (const row of rows) row.classList.add("unwanted");
    found.forEach((row, index) => {
      row.classList.remove("unwanted");
      row.classList.toggle("folded", isFolded && index >= FOLDED_ROWS);
    });
    this.more.hidden = !isFolded;
    this.more.textContent = `Show all ${found.length.toLocaleString("en")} rows`;
    this.none.hidden = found.length > 0;
    return this.hasNames ? found.length : 0;
  }

  open() {
    const first = this.body.querySelector(".folded:not(.unwanted)");
    this.isOpen = true;
    this.draw();
    first.tabIndex = -1;
    first.focus();
  }

  sort(heading) {
    const isNumber = heading.matches(".n");
    const isDown = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
    const keyed = [...this.body.rows].map((row) => [row.cells[heading.cellIndex].textContent.trim(), row]);
    const compare = (a, b) => (isNumber && parseFloat(a) - parseFloat(b)) || collator.compare(a, b);
    keyed.sort(([a], [b]) => !a - !b || (isDown ? -1 : 1) * compare(a, b));
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = isDown ? "descending" : "ascending";
    for (const [, row] of keyed) this.body.append(row);
    this.draw();
  }
}

const listings = all(".listing").map((node) => new Listing(node));
const boxes = all(".listing .scroll");

function filter() {
  const isSearching = plain(search.value) !== "";
  let found = listings.reduce((sum, listing) => sum + listing.draw(), 0);
  for (const card of all(".cards > *")) found += !card.classList.toggle("unwanted", !isWanted(card));
  for (const side of all(".bracket:not(.sheet) .tie-match > div")) found += side.classList.toggle("found", isSearching && isWanted(side));
  search.nextElementSibling.textContent = !isSearching ? "" : found ? "Only rows with that name are shown." : "Nobody here has that name.";
}

// A box that scrolls sideways cannot stick its headings to the window, so they are moved for it.
function pinHeadings() {
  for (const box of boxes) {
    const hidden = box.matches(".fits") ? 0 : Math.max(0, -box.getBoundingClientRect().top);
    box.querySelector("thead").style.setProperty("--pin", `${hidden}px`);
  }
}

function measure() {
  for (const box of boxes) {
    const fits = box.classList.toggle("fits", box.firstElementChild.offsetWidth <= box.clientWidth + 1);
    box.tabIndex = fits ? -1 : 0;
  }
  pinHeadings();
}

search.parentElement.hidden = all("tbody .name, .cards .name").length < 2;
search.addEventListener("input", filter);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
addEventListener("scroll", pinHeadings, { passive: true });
addEventListener("resize", measure);
addEventListener("beforeprint", () => all(".key").forEach((key) => (key.open = true)));
addEventListener("afterprint", () => all(".key").forEach((key) => (key.open = false)));
const observer = new ResizeObserver(() => requestAnimationFrame(measure));
for (const box of boxes) observer.observe(box.firstElementChild);
filter();
measure();
