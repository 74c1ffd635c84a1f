// The quiz. What would give an answer away is taken off the page, since what is only hidden can
// still be selected or read aloud, and its size shows.
class Spoilers {
  constructor(section) {
    const nodes = [...section.querySelectorAll(".summary, .course > *, .pr > *, h1 .final, .views b, .paper")];
    this.swaps = nodes.map((node) => [node, document.createTextNode(node.matches(".final") ? "v" : "")]);
    this.title = document.title; // it has the final score
  }

  hide(isHidden) {
    for (const [node, blank] of this.swaps) isHidden ? node.replaceWith(blank) : blank.replaceWith(node);
    document.title = isHidden ? "Quiz" : this.title;
  }
}

function questionPanel(stop, players) {
  const options = stop.quiz.options.map(({ name }, place) => {
    const button = element("button", "", element("kbd", "", place + 1), ...steps(name));
    button.dataset.choice = place;
    return button;
  });
  return [
    ...title(stop, players, stop.quiz.question),
    element("p", "verdict quiet", "Choose, and the answer is shown."),
    element("div", "options", ...options),
  ];
}

// The analysis of a double says how to answer it.
function waitingPanel(stop, players) {
  const onward = element("button", "", "Go on to the answer");
  onward.dataset.do = "next";
  const words = "The verdict waits until you have also answered this double.";
  return [...title(stop, players, stop.text), element("p", "verdict quiet", words), element("div", "options", onward)];
}

// The figures of a forced move would answer the cube question that follows it.
function plainPanel(stop, players) {
  return [...title(stop, players, stop.text), element("p", "verdict", stop.verdict), ...stop.notes.map(note)];
}

function quizResult({ name, loss, grade }) {
  const words = loss ? `Your choice, ${name}, loses ${loss}.` : `Your choice, ${name}, is right.`;
  return element("p", `result ${loss ? grade : "best"}`, words);
}

// One game as far as `current`: the bare moves, with no grade and no row for a missed double.
function gameSoFar(table, stops, current, isAsking, prefix) {
  const rows = [];
  const earlier = stops.filter(({ game, index, isMove }) => isMove && game === current.game && index < current.index);
  for (const stop of [...earlier, current].filter(({ isEnd }) => !isEnd)) {
    const isOpen = stop === current && isAsking;
    const link = element("a", "", ...steps(isOpen ? "…" : stop.text));
    Object.assign(link, { href: `#${prefix}${isOpen ? stop.quiz.address : stop.address}`, tabIndex: -1 });
    if (stop === current) Object.assign(link, { ariaCurrent: "step", tabIndex: 0 });
    if (!rows.at(-1)?.slice(1 + stop.seat).every((cell) => !cell)) rows.push([stop.move, null, null]);
    rows.at(-1)[1 + stop.seat] = link;
  }
  const body = rows.map((cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell))));
  const top = [...table.querySelectorAll("colgroup, thead")].map((part) => part.cloneNode(true));
  return element("table", "", ...top, element("tbody", "", ...body));
}
