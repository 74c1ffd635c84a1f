// Moves between the stops of a match. It knows no rules: each stop comes with all that it shows.
const FILTERS = {
  mistakes: (stop) => stop.grade,
  blunders: (stop) => stop.grade === "blunder",
  cubes: (stop) => stop.isCube && (stop.isCounted || stop.isListed),
  cubeMistakes: (stop) => stop.isCube && stop.grade,
};
const KEYS = {
  arrowleft: "previous", arrowright: "next", arrowup: "up", arrowdown: "down",
  home: "first", end: "last", "[": "previousGame", "]": "nextGame",
  p: "previousFound", n: "nextFound", b: "best", a: "after", c: "cube", f: "flip", q: "quiz",
  r: "roll", escape: "leaveRoll", x: "copyXgid", l: "copyLink", s: "summary", "?": "help",
};
const DOT_REACH = 10; // in pixels
// They are kept in the history entry, so they last through a reload and stay out of a link.
// `who` is a name, since a player may have either seat in another match.
const settings = { bottom: 0, isAfter: false, isQuiz: false, who: "", what: "mistakes", ...history.state };

class Study {
  constructor(section, { players, stops }) {
    Object.assign(this, { section, players, stops, index: 0, guesses: new Map() });
    this.prefix = section.dataset.prefix;
    this.listed = stops.filter((stop) => stop.isListed);
    this.games = [...this.part(".moves").children];
    this.spoilers = new Spoilers(section);
    stops.forEach((stop, index) => (stop.index = index));
    for (const stop of this.listed) {
      stop.row = document.getElementById(this.prefix + stop.address);
      Object.assign(stop.row, { href: `#${stop.row.id}`, tabIndex: -1 });
    }
    section.addEventListener("click", (event) => this.clicked(event));
    this.part("[name=who]").addEventListener("change", ({ target }) => this.set({ who: players[target.value] ?? "" }));
    this.part("[name=what]").addEventListener("change", ({ target }) => this.set({ what: target.value }));
  }

  part(selector) { return this.section.querySelector(selector); }
  stopAt(address) { return this.stops.find((stop) => [stop.address, stop.quiz?.address].includes(address)); }
  isOpen(stop) { return Boolean(settings.isQuiz && stop?.quiz) && !this.guesses.has(stop); }
  get stop() { return this.stops[this.index]; }
  get isAsking() { return this.isOpen(this.stop); }
  get address() { return this.prefix + (this.isAsking ? this.stop.quiz : this.stop).address; }
  get seat() { return this.players.indexOf(settings.who); }
  // A quiz that stopped only at doubles and missed doubles would always have the same answer.
  get path() { return this.stops.filter((stop) => stop.isListed || (settings.isQuiz && FILTERS.cubes(stop))); }
  get found() {
    return this.stops.filter((stop) => [-1, stop.seat].includes(this.seat) && FILTERS[settings.what](stop));
  }
  get cubeBefore() {
    const earlier = this.stops[this.index - 1];
    return earlier?.address === `${this.stop.address}-cube` ? earlier : null;
  }
  before(stops) { return stops.findLast((stop) => stop.index < this.index); }
  beyond(stops) { return stops.find((stop) => stop.index > this.index); }

  actions = {
    previous: () => this.step(this.before(this.path)),
    next: () => this.step(this.beyond(this.path)),
    first: () => this.jump(this.listed[0]),
    last: () => this.jump(this.listed.at(-1)),
    previousGame: () => this.jump(this.listed.find(({ game }) => game === this.before(this.listed)?.game)),
    nextGame: () => this.jump(this.listed.find(({ game }) => game > this.stop.game)),
    previousFound: () => this.jump(this.before(this.found)),
    nextFound: () => this.jump(this.beyond(this.found)),
    cube: () => this.jump(this.cubeBefore),
    up: () => this.moveChoice(-1),
    down: () => this.moveChoice(1),
    best: () => {
      const { choices } = this.stop;
      const wanted = choices[this.chosen]?.isBest ? "isMade" : "isBest";
      if (this.map?.roll) this.map.pickSide(this.map.side + 1);
      else if (!this.isAsking) this.choose(choices.findIndex((choice) => choice[wanted]));
    },
    roll: () => this.map?.nextRoll(),
    leaveRoll: () => this.map?.leave(),
    flip: () => this.set({ bottom: 1 - settings.bottom }),
    after: () => this.set({ isAfter: !settings.isAfter }),
    quiz: () => {
      this.guesses.clear();
      settings.isQuiz = !settings.isQuiz;
      this.step(this.stop);
    },
    list: () => {
      this.part("[data-do=list]").ariaPressed = this.part(".study").classList.toggle("listing");
      this.markRow();
    },
    copyXgid: () => this.copy(this.stop.xgid, "The XGID"),
    copyLink: () => this.copyLink(),
    summary: () => (location.hash = this.prefix + (location.hash.endsWith("summary") ? "board" : "summary")),
    help: () => document.querySelector("dialog").showModal(),
  };

  clicked(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const target = event.target.closest("[data-do], [data-choice], .moves a, .plot");
    if (!target) return;
    event.preventDefault();
    if (target.dataset.do) this.actions[target.dataset.do]();
    else if (target.dataset.choice) this.choose(Number(target.dataset.choice));
    else if (target.matches("a")) this.jump(this.stopAt(target.hash.slice(1 + this.prefix.length)));
    else this.jump(this.stopOnChart(target, event));
  }

  // A dot is wider than a move, so it wins any click near it. A blunder's dot lies over the others.
  stopOnChart(plot, { clientX, clientY }) {
    const dots = [...plot.querySelectorAll("[data-at]")].map((dot) => {
      const { x, y, width } = dot.getBoundingClientRect();
      const distance = Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY);
      return { dot, distance, isOnTop: dot.matches(".blunder") && distance <= width / 2 + 1 };
    });
    const [nearest] = dots.sort((a, b) => b.isOnTop - a.isOnTop || a.distance - b.distance);
    if (nearest?.distance <= DOT_REACH) return this.stopAt(nearest.dot.dataset.at);
    const { left, width } = plot.getBoundingClientRect();
    return this.listed[Math.round(((clientX - left) / width) * (this.listed.length - 1))];
  }

  set(changes) {
    Object.assign(settings, changes);
    history.replaceState(settings, "");
    this.draw();
  }

  // Back undoes a jump. Steps to the next move would fill the history, so they only change the address.
  jump(stop) {
    if (stop && stop !== this.stop && !window.event?.repeat) history.pushState(settings, "");
    this.step(stop);
  }

  step(stop) {
    if (!stop) return;
    this.show(stop);
    // Browsers limit how often the address may change, and a held key would pass that limit.
    clearTimeout(this.addressTimer);
    const write = () => history.replaceState(settings, "", `#${this.address}`);
    if (window.event?.repeat) this.addressTimer = setTimeout(write, 150);
    else write();
  }

  show(stop) {
    this.index = stop.index;
    const guess = settings.isQuiz && this.guesses.get(stop);
    this.chosen = stop.choices.findIndex((choice) => (guess ? choice.option === guess.name : choice.isMade));
    const analysis = this.part(".analysis");
    const hadFocus = analysis.contains(document.activeElement);
    const parts = this.panel();
    analysis.replaceChildren(...parts);
    analysis.scrollTop = 0;
    const rolls = analysis.querySelector(".rolls");
    this.map = rolls && new RollMap(rolls, () => this.rollChosen());
    if (hadFocus) analysis.focus({ preventScroll: true });
    this.part(".spoken").textContent = parts.slice(0, 4).map((part) => (part.matches("p, h2") ? part.innerText : "")).join(" ");
    this.spoilers.hide(settings.isQuiz);
    this.markRow();
    this.draw();
  }

  panel() {
    const { stop, players, cubeBefore } = this;
    const [earlier, later] = [this.stops[this.index - 1], this.stops[this.index + 1]];
    if (this.isAsking) return questionPanel(stop, players);
    if (settings.isQuiz && !stop.quiz) return plainPanel(stop, players);
    if (later?.isAnswer && this.isOpen(later)) return waitingPanel(stop, players);
    const guesses = settings.isQuiz ? [stop.isAnswer && this.guesses.get(earlier), this.guesses.get(stop)] : [];
    const cube = cubeBefore && cubeLine(cubeBefore, this.isOpen(cubeBefore));
    return answerPanel(stop, players, cube, guesses.filter(Boolean).map(quizResult), settings.isQuiz);
  }

  // Puts back all that a quiz has taken off the page, for the summary or for paper.
  reveal() {
    this.spoilers.hide(false);
    const list = this.part(".moves");
    if (list.firstElementChild !== this.games[0]) list.replaceChildren(...this.games);
  }

  markRow() {
    const { stop } = this;
    const list = this.part(".moves");
    const hadFocus = list.contains(document.activeElement);
    if (settings.isQuiz) {
      list.replaceChildren(gameSoFar(this.games[stop.game], this.stops, stop, this.isAsking, this.prefix));
    } else {
      this.reveal();
      const current = stop.isListed ? stop : this.beyond(this.listed);
      for (const { row } of this.listed) {
        row.tabIndex = row === current.row ? 0 : -1;
        row.ariaCurrent = row === current.row ? "step" : null;
      }
      const x = `${(100 * this.listed.indexOf(current)) / (this.listed.length - 1)}%`;
      for (const end of ["x1", "x2"]) this.part(".cursor")?.setAttribute(end, x);
    }
    const marked = list.querySelector("[aria-current]");
    if (!marked) return;
    if (hadFocus) marked.focus({ preventScroll: true });
    // The list moves only when the row nears its edge, and nothing else moves at all.
    const [box, row] = [list, marked].map((node) => node.getBoundingClientRect());
    const margin = Math.min(80, (box.height - row.height) / 2);
    list.scrollTop += Math.min(0, row.top - box.top - margin) + Math.max(0, row.bottom - box.bottom + margin);
  }

  choose(index) {
    const { stop } = this;
    if (this.isAsking && stop.quiz.options[index]) {
      this.guesses.set(stop, stop.quiz.options[index]);
      this.step(stop);
    } else if (!this.isAsking && stop.choices[index]) {
      this.chosen = index;
      // A chosen roll stays, if the map has its reply to this choice.
      const side = this.map?.choices.findIndex(({ name }) => name === stop.choices[index].name);
      if (side >= 0) this.map.pickSide(side);
      else if (this.map?.roll) this.map.leave();
      else this.draw();
    }
  }

  rollChosen() {
    const { board, node, roll } = this.map;
    const row = this.stop.choices.findIndex(({ name }) => name === board?.name);
    if (row >= 0) this.chosen = row;
    if (roll) this.part(".spoken").textContent = `${roll}: ${node.querySelector(".replies").innerText}`;
    this.draw();
  }

  moveChoice(by) {
    const buttons = [...this.section.querySelectorAll(".options button, .choices button")];
    const next = (this.isAsking ? buttons.indexOf(document.activeElement) : this.chosen) + by;
    if (!this.isAsking) this.choose(next);
    buttons[next]?.focus();
  }

  draw() {
    const { stop, players, isAsking } = this;
    const choice = isAsking ? {} : stop.choices[this.chosen] ?? stop.play ?? {};
    const reply = this.map?.board;
    const shown = { ...stop, arrowKind: choice.isBest ? "best" : "made", ...reply };
    const after = settings.isAfter && (reply ?? choice).after;
    const arrows = (!after && (reply ?? choice).arrows) || [];
    const board = this.part(".table .board");
    drawBoard(board, { ...shown, ...after, arrows, bottom: settings.bottom });
    board.ariaLabel = `The board${after ? ` after ${choice.name ?? stop.text}` : ""}. ${stop.place} ${shown.banner}`;
    this.part(".table").classList.toggle("doubtful", Boolean(stop.banner));
    for (const seat of [0, 1]) {
      const bar = this.part(`.player[data-seat="${seat}"]`);
      const pips = stop.banner ? undefined : (after || shown).pips[seat];
      bar.classList.toggle("near", seat === settings.bottom);
      bar.classList.toggle("acts", seat === shown.seat);
      bar.querySelector(".score").textContent = stop.score[seat];
      bar.querySelector(".pips").textContent = pips === undefined ? "" : `${pips} pips`;
    }
    this.section.querySelectorAll(".choices tbody tr").forEach((row, index) => {
      row.querySelector("button").ariaPressed = index === this.chosen;
    });
    const chances = choice.chances ?? stop.choices[0]?.chances;
    if (chances) this.part(".chances")?.replaceChildren(chancesTable(chances, players, stop.seat));
    this.drawControls();
  }

  drawControls() {
    const { found, stop } = this;
    // Whether this stop is among the mistakes is part of its answer.
    const place = this.isAsking ? 0 : found.indexOf(stop) + 1;
    this.part(".found").textContent = this.isAsking ? "" : `${place || "–"}/${found.length}`;
    Object.assign(this.part(".tools .id"), { className: "id", textContent: stop.xgid ?? "" });
    this.part("[name=who]").value = this.seat < 0 ? "" : this.seat;
    this.part("[name=what]").value = settings.what;
    const button = (name) => this.part(`[data-do=${name}]`);
    button("after").ariaPressed = settings.isAfter;
    button("quiz").ariaPressed = settings.isQuiz;
    button("copyXgid").ariaDisabled = !stop.xgid;
    button("previous").ariaDisabled = !this.before(this.listed);
    button("next").ariaDisabled = !this.beyond(this.listed);
    button("previousFound").ariaDisabled = !this.isAsking && !this.before(found);
    button("nextFound").ariaDisabled = !this.isAsking && !this.beyond(found);
    this.part(".study").classList.toggle("quiz", settings.isQuiz);
  }

  // The address of a file is of no use on another computer, and it names its folders.
  copyLink() {
    const { stop, players } = this;
    if (location.protocol !== "file:") return this.copy(new URL(`#${this.address}`, location.href).href, "The link");
    const place = `${players.join(" v ")}. ${stop.place}`;
    const what = stop.xgid ? "This page is not on the web, so the position's XGID" : "The place in the match";
    return this.copy(stop.xgid ? `${stop.xgid}\n${place}` : place, what);
  }

  async copy(text, what) {
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
      this.part(".tools .id").textContent = this.part(".spoken").textContent = `${what} is copied.`;
      this.part(".tools .id").classList.add("copied");
    } catch {
      prompt("Copy this:", text); // a page served over plain HTTP has no clipboard
    }
  }
}

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

const studies = new Map(); // by section; a match is unpacked when it is first shown
let inView = null;

// Shows what the address names: the index, a match's summary, or a stop.
async function route() {
  const { hash } = location;
  clearTimeout(inView?.addressTimer);
  const pages = [...document.querySelectorAll("#matches, .match")];
  const page = pages.find(({ dataset }) => dataset.prefix && hash.startsWith(`#${dataset.prefix}`)) ?? pages[0];
  const data = page.querySelector(".data");
  if (data && !studies.has(page)) {
    studies.set(page, unpack(data.textContent).then((match) => new Study(page, match)));
  }
  const study = await studies.get(page);
  if (hash !== location.hash) return;
  const address = hash.slice(1 + (page.dataset.prefix ?? "").length);
  inView?.reveal();
  inView = study;
  for (const each of pages) delete each.dataset.view;
  page.dataset.view = study && address !== "summary" ? "board" : "summary";
  for (const link of page.querySelectorAll(".views a")) {
    link.ariaCurrent = link.dataset.view === page.dataset.view ? "page" : null;
  }
  history.replaceState(settings, "");
  if (page.dataset.view !== "board") return;
  const stop = address === "board" ? study.stop : study.stopAt(address);
  if (stop) study.step(stop);
  else study.show(study.stops[0]);
  if (!stop && /^(g|match)\d/.test(address)) {
    const words = "The link names a position that is not on this page, so this is the start of the match.";
    study.part(".analysis").prepend(note(["warning", words]));
  }
}

function pressed(event) {
  if (!inView || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog").open) return;
  const action = KEYS[event.key.toLowerCase()];
  if (inView.section.dataset.view !== "board" && !["summary", "help"].includes(action)) return;
  if (event.target.matches("select") && ["up", "down", "first", "last"].includes(action)) return;
  if (event.target.matches(".rolls input") && event.key.startsWith("Arrow")) return;
  if (action) inView.actions[action]();
  else if (/^[1-9]$/.test(event.key)) inView.choose(event.key - 1);
  else return;
  event.preventDefault();
}

if (document.documentElement.matches(".live")) {
  addEventListener("hashchange", route);
  addEventListener("keydown", pressed);
  addEventListener("beforeprint", () => inView?.reveal());
  addEventListener("afterprint", route);
  route();
}
