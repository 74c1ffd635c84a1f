// Sorts a table by a click on a heading.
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
