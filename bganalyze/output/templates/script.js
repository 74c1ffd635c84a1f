// Every board is drawn beforehand. This only chooses which one to show, and sorts tables.
let activeStepper = null;

for (const review of document.querySelectorAll(".review:has(.stepper)")) {
  const list = review.querySelector(".moves");
  const moves = [...list.querySelectorAll("button")];
  const cursor = review.querySelector(".cursor");
  let current = 0;

  const show = (index) => {
    const move = moves[index];
    if (!move) return;
    moves[current].removeAttribute("aria-current");
    move.setAttribute("aria-current", "step");
    current = index;
    review.querySelector(".screen").replaceChildren(move.nextElementSibling.content.cloneNode(true));
    list.scrollTop = move.offsetTop - list.clientHeight / 2;
    for (const end of ["x1", "x2"]) cursor?.setAttribute(end, `${(100 * index) / (moves.length - 1)}%`);
  };
  const step = (by) => show(current + by);
  const seek = (by) => {
    let index = current + by;
    while (moves[index] && !moves[index].matches(".error, .blunder")) index += by;
    show(index);
  };

  review.addEventListener("click", (event) => {
    activeStepper = { step, seek };
    const wanted = event.target.closest("[data-go], [data-step], [data-seek]")?.dataset ?? {};
    if (wanted.go) show(Number(wanted.go));
    if (wanted.step) step(Number(wanted.step));
    if (wanted.seek) seek(Number(wanted.seek));
  });
  activeStepper ??= { step, seek };
  show(0);
}

document.addEventListener("keydown", (event) => {
  const keys = { arrowleft: ["step", -1], arrowright: ["step", 1], p: ["seek", -1], n: ["seek", 1] };
  const [action, by] = keys[event.key.toLowerCase()] ?? [];
  if (!action || !activeStepper || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  activeStepper[action](by);
});

for (const heading of document.querySelectorAll(".sortable th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const isNumber = heading.matches(".n");
    const isDown = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const compare = (a, b) => (isNumber ? parseFloat(a) - parseFloat(b) : a.localeCompare(b));
    const rows = [...body.rows].sort(
      (a, b) => !text(a) - !text(b) || (isDown ? -1 : 1) * compare(text(a), text(b)),
    );
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = isDown ? "descending" : "ascending";
    body.append(...rows);
  });
}
