// The analysis beside the board. Text goes in only as text, so a name can never become markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

const named = (players, seat) => [element("i", `c${seat}`), element("bdi", "", players[seat])];
const steps = (name) => name.split(" ").flatMap((word, i) => [i > 0 && " ", element("span", "step", word)]);
const headings = (names) =>
  element("thead", "", element("tr", "", ...names.map((name) => element("th", "", name))));

function title(stop, players, words) {
  const who = stop.seat === null ? [] : named(players, stop.seat);
  return [element("p", "place", stop.place), element("h2", "", ...who, element("span", "", words))];
}

function note([kind, text]) {
  const node = element("p", `note is-${kind}`, text);
  node.dir = kind === "comment" ? "auto" : "ltr";
  return node;
}

function choiceRow(choice, index, isPlay) {
  const name = element("button", "", ...steps(choice.name));
  const made = choice.isMade && element("span", "tag", isPlay ? "played" : "chosen");
  const [own, other] = choice.chances ?? [[], []];
  const row = element(
    "tr",
    choice.isMade ? "made" : "",
    element("td", "", name, made),
    element("td", "", choice.equity),
    element("td", choice.isBest ? "best" : choice.grade, choice.isBest ? "best" : choice.loss),
    ...(isPlay ? [own[0], own[1], other[1]].map((chance) => element("td", "quiet", chance)) : []),
    element("td", "quiet", choice.depth, choice.error && element("small", "", choice.error)),
  );
  row.dataset.choice = index;
  return row;
}

function choicesTable({ choices }) {
  const isPlay = Boolean(choices[0].arrows);
  const columns = isPlay
    ? ["Play", "Equity", "Loss", "Win", "G", "Opp. G", "Depth"]
    : ["Action", "Equity", "Loss", "Depth"];
  const rows = choices.map((choice, index) => choiceRow(choice, index, isPlay));
  return element("table", "choices", headings(columns), element("tbody", "", ...rows));
}

function chancesTable(chances, players, seat) {
  const rows = [seat, 1 - seat].map((who, side) =>
    element(
      "tr",
      "",
      element("td", "", ...named(players, who)),
      ...chances[side].map((chance) => element("td", "", `${chance}%`)),
    ),
  );
  const columns = headings(["Chances", "Win", "Gammon", "Backgammon"]);
  return element("table", "", columns, element("tbody", "", ...rows));
}

// The cube decision that came before a roll, in one line that leads to the whole of it.
function cubeLine(cube) {
  const equities = cube.choices.map(({ name, equity }) => element("span", "", `${name} ${equity}`));
  const verdict = element("b", cube.grade, `Cube: no double. ${cube.verdict}`);
  const line = element("button", "cube-line", verdict, element("small", "", ...equities));
  line.dataset.do = "cube";
  return line;
}

function quizResult({ option, loss, grade }) {
  const words = loss ? `Your choice, ${option}, loses ${loss}.` : `Your choice, ${option}, is right.`;
  return element("p", `result ${loss ? grade : "best"}`, words);
}

function answerPanel(stop, players, cube, guess) {
  return [
    ...title(stop, players, stop.text),
    element("p", `verdict ${stop.grade ?? ""}`, stop.verdict),
    guess && quizResult(guess),
    ...stop.notes.map(note),
    stop.choices.length > 0 && choicesTable(stop),
    cube && cubeLine(cube),
    element("div", "chances"),
    element("p", "quiet", [stop.luck, ...(stop.remarks ?? [])].join(" ")),
  ].filter(Boolean);
}

// The options are in the order of their names, which tells nothing of their rank.
function questionPanel(stop, players) {
  const options = stop.choices
    .filter((choice) => choice.option)
    .sort((a, b) => b.option.localeCompare(a.option, "en", { numeric: true }))
    .map((choice, place) => {
      const button = element("button", "", element("kbd", "", place + 1), ...steps(choice.option));
      button.dataset.choice = stop.choices.indexOf(choice);
      return button;
    });
  return [
    ...title(stop, players, stop.question),
    element("p", "verdict quiet", "Choose, and the answer is shown."),
    ...stop.notes.filter(([kind]) => kind !== "comment").map(note),
    element("div", "options", ...options),
  ];
}
