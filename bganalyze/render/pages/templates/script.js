// Sorts, searches and folds the tables of a page, and keeps their headings in view.
const FOLDED_ROWS = 25;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const collator = new Intl.Collator(undefined, { numeric: true });
const search = document.querySelector(".search input");
// Letters that do not come apart into a plain letter and an accent.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", þ: "th", æ: "ae", œ: "oe", ß: "ss" };
const wordsOf = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\p{M}'`‘’ʼ]/gu, "").replace(/./g, (letter) => PLAIN_LETTERS[letter] ?? letter).split(/[\s\p{P}]+/u);
const names = [...new Set(all(".name:not(th)").map((node) => node.textContent.trim()))].map((name) => [name, wordsOf(name)]);
let sought = null; // the names that the search has found, if there is a search

// "Ann" finds Ann if there is one, or else Ann Lee and Anna, or else Joanna.
function namesFor(typed) {
  const text = wordsOf(typed).join("");
  const fits = [
    (words) => words.join("") === text,
    (words) => words.some((_, at) => words.slice(at).join("").startsWith(text)),
    (words) => words.join("").includes(text),
  ];
  const found = fits.map((fit) => names.filter(([, words]) => fit(words))).find((each) => each.length) ?? [];
  return text ? new Set(found.map(([name]) => name)) : null;
}

// A row that is about one player is not the opponent's too. One with no cell for a name is read whole.
function isWanted(node) {
  if (!sought) return true;
  const cells = all(node.querySelector(".own") ? ".own" : ".name", node);
  if (cells.length) return cells.some((cell) => sought.has(cell.textContent.trim()));
  return [...sought].some((name) => node.textContent.includes(name));
}

// On a page of mistakes, the address may name a class of them.
function isOfTheClass({ dataset: { classes } }) {
  const name = location.hash.slice(1);
  return !classes || ["", "all", "terms"].includes(name) || classes.split(" ").includes(name);
}

class Listing {
  constructor(node) {
    this.body = node.querySelector("tbody, .rows");
    this.isOpen = node.matches(".whole");
    this.more = Object.assign(document.createElement("button"), { className: "more" });
    this.none = Object.assign(document.createElement("p"), { className: "quiet", textContent: "No row here has that name." });
    node.querySelector(".scroll, .rows").after(this.more, this.none);
    this.more.addEventListener("click", () => this.open());
    for (const heading of all(".sortable th", node)) heading.addEventListener("click", () => this.sort(heading));
  }

  draw() {
    const rows = [...this.body.children];
    const found = rows.filter((row) => isWanted(row) && isOfTheClass(row));
    const isFolded = !this.isOpen && found.length > 1.5 * FOLDED_ROWS;
    for (const row of rows) row.classList.add("unwanted");
    found.forEach((row, index) => {
      row.classList.remove("unwanted");
      row.classList.toggle("folded", isFolded && index >= FOLDED_ROWS);
    });
    this.more.hidden = !isFolded;
    this.more.textContent = `Show all ${found.length.toLocaleString("en")} rows`;
    this.none.hidden = found.length > 0;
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
  sought = namesFor(search.value);
  for (const listing of listings) listing.draw();
  for (const node of all(".cards > *, .notes:not(.rows) > li, .commands p")) node.classList.toggle("unwanted", !isWanted(node));
  for (const node of all(".everyones")) node.classList.toggle("unwanted", Boolean(sought));
  for (const side of all(".bracket:not(.sheet) .tie-match > div")) side.classList.toggle("found", Boolean(sought) && isWanted(side));
  const list = [...(sought ?? [])];
  const whose = list.length > 3 ? `${list.length} players` : list.join(", ");
  search.nextElementSibling.textContent = !sought ? "" : sought.size ? `Only the rows of ${whose} are shown.` : "Nobody here has that name.";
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
  for (const hint of all(".sideways")) hint.hidden = hint.nextElementSibling.scrollWidth <= hint.nextElementSibling.clientWidth + 1;
  pinHeadings();
}

search.parentElement.hidden = names.length < 2;
search.addEventListener("input", filter);
// After Back, a browser fills the box in again, but only once the page has been shown.
addEventListener("pageshow", () => setTimeout(filter));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
addEventListener("scroll", pinHeadings, { passive: true });
addEventListener("hashchange", filter);
addEventListener("resize", measure);
addEventListener("beforeprint", () => all(".key").forEach((key) => (key.open = true)));
addEventListener("afterprint", () => all(".key").forEach((key) => (key.open = false)));
const observer = new ResizeObserver(() => requestAnimationFrame(measure));
for (const box of boxes) observer.observe(box.firstElementChild);
filter();
measure();
