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
function cubeLine(cube, isOpen) {
  const equities = cube.choices.map(({ name, equity }) => element("span", "", `${name} ${equity}`));
  const verdict = element("b", cube.grade, `Cube: no double. ${cube.verdict}`);
  const parts = isOpen ? ["The cube decision before this roll"] : [verdict, element("small", "", ...equities)];
  const line = element("button", "cube-line", ...parts);
  line.dataset.do = "cube";
  return line;
}

// The one part that comes as markup, from why.html. A note on the cube would answer a quiz's next question.
function whyPart({ why }, isQuiz) {
  const node = Object.assign(element("div", "why"), { innerHTML: why });
  if (isQuiz) node.querySelector(".cube-ahead")?.remove();
  return node;
}

function answerPanel(stop, players, cubeLine, results, isQuiz) {
  return [
    ...title(stop, players, stop.text),
    element("p", `verdict ${stop.grade ?? ""}`, stop.verdict),
    ...results,
    ...stop.notes.map(note),
    stop.choices.length > 0 && choicesTable(stop),
    stop.why && whyPart(stop, isQuiz),
    cubeLine,
    element("div", "chances"),
    element("p", "quiet", [stop.luck, ...(stop.remarks ?? [])].join(" ")),
  ].filter(Boolean);
}
