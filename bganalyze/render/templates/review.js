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
  x: "copyXgid", l: "copyLink", s: "summary", "?": "help",
};
// They are kept in the history entry, so they last through a reload and stay out of a link.
const settings = { bottom: 0, isAfter: false, isQuiz: false, who: "", what: "mistakes", ...history.state };

class Study {
  constructor(section, { players, stops }) {
    Object.assign(this, { section, players, stops, index: 0, guesses: new Map() });
    this.prefix = section.dataset.prefix;
    this.listed = stops.filter((stop) => stop.isListed);
    stops.forEach((stop, index) => (stop.index = index));
    for (const stop of this.listed) {
      stop.row = document.getElementById(this.prefix + stop.address);
      Object.assign(stop.row, { href: `#${stop.row.id}`, tabIndex: -1 });
    }
    section.addEventListener("click", (event) => this.clicked(event));
    this.part(".controls").addEventListener("change", ({ target }) => this.set({ [target.name]: target.value }));
  }

  part(selector) { return this.section.querySelector(selector); }
  get stop() { return this.stops[this.index]; }
  get isAsking() { return settings.isQuiz && this.stop.choices.length > 1 && !this.guesses.has(this.stop); }
  get found() {
    const isTheirs = (stop) => settings.who === "" || stop.seat === Number(settings.who);
    return this.stops.filter((stop) => isTheirs(stop) && FILTERS[settings.what](stop));
  }
  get cubeBefore() {
    const earlier = this.stops[this.index - 1];
    return earlier?.address === `${this.stop.address}-cube` ? earlier : null;
  }
  get link() { return new URL(`#${this.prefix}${this.stop.address}`, location.href).href; }
  before(stops) { return stops.findLast((stop) => stop.index < this.index); }
  beyond(stops) { return stops.find((stop) => stop.index > this.index); }

  actions = {
    previous: () => this.go(this.before(this.listed)),
    next: () => this.go(this.beyond(this.listed)),
    first: () => this.go(this.listed[0]),
    last: () => this.go(this.listed.at(-1)),
    previousGame: () => this.go(this.listed.find(({ game }) => game === this.before(this.listed)?.game)),
    nextGame: () => this.go(this.listed.find(({ game }) => game > this.stop.game)),
    previousFound: () => this.go(this.before(this.found)),
    nextFound: () => this.go(this.beyond(this.found)),
    cube: () => this.go(this.cubeBefore),
    up: () => this.moveChoice(-1),
    down: () => this.moveChoice(1),
    best: () => {
      const { choices } = this.stop;
      const wanted = choices[this.chosen]?.isBest ? "isMade" : "isBest";
      if (!this.isAsking) this.choose(choices.findIndex((choice) => choice[wanted]));
    },
    flip: () => this.set({ bottom: 1 - settings.bottom }),
    after: () => this.set({ isAfter: !settings.isAfter }),
    quiz: () => {
      this.guesses.clear();
      this.set({ isQuiz: !settings.isQuiz });
      this.go(this.stop);
    },
    copyXgid: () => this.copy(this.stop.xgid, "The XGID"),
    copyLink: () => this.copy(this.link, "The link"),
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
    else if (target.matches("a")) this.go(this.listed.find(({ row }) => row === target));
    else {
      const { left, width } = target.getBoundingClientRect();
      this.go(this.listed[Math.round(((event.clientX - left) / width) * (this.listed.length - 1))]);
    }
  }

  set(changes) {
    Object.assign(settings, changes);
    history.replaceState(settings, "");
    this.draw();
  }

  go(stop) {
    if (!stop) return;
    this.show(stop);
    // Browsers limit how often the address may change, and a held key would pass that limit.
    clearTimeout(this.addressTimer);
    const write = () => history.replaceState(settings, "", this.link);
    if (window.event?.repeat) this.addressTimer = setTimeout(write, 150);
    else write();
  }

  show(stop) {
    this.index = stop.index;
    const guess = settings.isQuiz && this.guesses.get(stop);
    this.chosen = stop.choices.findIndex((choice) => (guess ? choice === guess : choice.isMade));
    const analysis = this.part(".analysis");
    const hadFocus = analysis.contains(document.activeElement);
    const parts = this.isAsking
      ? questionPanel(stop, this.players)
      : answerPanel(stop, this.players, this.cubeBefore, guess);
    analysis.replaceChildren(...parts);
    analysis.scrollTop = this.part(".panel").scrollTop = 0;
    if (hadFocus) analysis.focus({ preventScroll: true });
    this.part(".spoken").textContent = parts.slice(0, 4).map((part) => (part.matches("p, h2") ? part.innerText : "")).join(" ");
    this.markRow(stop.isListed ? stop : this.beyond(this.listed));
    this.draw();
  }

  markRow(current) {
    const list = this.part(".moves");
    const hadFocus = list.contains(document.activeElement);
    const firstHidden = !settings.isQuiz ? Infinity : this.index + (this.isAsking ? 0 : 1);
    for (const { row, index } of this.listed) {
      row.classList.toggle("covered", index >= firstHidden);
      row.tabIndex = row === current.row ? 0 : -1;
      row.ariaCurrent = row === current.row ? "step" : null;
    }
    if (hadFocus) current.row.focus({ preventScroll: true });
    // The list moves only when the row nears its edge, and nothing else moves at all.
    const [box, row] = [list, current.row].map((node) => node.getBoundingClientRect());
    const margin = Math.min(80, (box.height - row.height) / 2);
    list.scrollTop += Math.min(0, row.top - box.top - margin) + Math.max(0, row.bottom - box.bottom + margin);
    const x = `${(100 * this.listed.indexOf(current)) / (this.listed.length - 1)}%`;
    for (const end of ["x1", "x2"]) this.part(".cursor")?.setAttribute(end, x);
  }

  choose(index) {
    if (!this.stop.choices[index]) return;
    if (this.isAsking) {
      this.guesses.set(this.stop, this.stop.choices[index]);
      return this.show(this.stop);
    }
    this.chosen = index;
    this.draw();
  }

  chooseByPlace(place) {
    this.choose(this.section.querySelectorAll("[data-choice]")[place]?.dataset.choice * 1);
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
    const after = settings.isAfter && choice.after;
    const arrowKind = choice.isBest ? "best" : "made";
    const arrows = (!after && choice.arrows) || [];
    const board = this.part(".table .board");
    drawBoard(board, { ...stop, ...after, arrows, arrowKind, bottom: settings.bottom });
    board.ariaLabel = `The board${after ? ` after ${choice.name ?? stop.text}` : ""}. ${stop.place}`;
    this.part(".table").classList.toggle("doubtful", stop.isDoubtful);
    for (const seat of [0, 1]) {
      const bar = this.part(`.player[data-seat="${seat}"]`);
      const pips = (after || stop).pips?.[seat];
      bar.classList.toggle("near", seat === settings.bottom);
      bar.classList.toggle("acts", seat === stop.seat);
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
    const place = found.indexOf(stop) + 1;
    this.part(".found").textContent = `${place || "–"}/${found.length}`;
    this.part(".tools .id").textContent = stop.xgid ?? "";
    for (const name of ["who", "what"]) this.part(`[name=${name}]`).value = settings[name];
    const button = (name) => this.part(`[data-do=${name}]`);
    button("after").ariaPressed = settings.isAfter;
    button("quiz").ariaPressed = settings.isQuiz;
    button("copyXgid").ariaDisabled = !stop.xgid;
    button("previous").ariaDisabled = !this.before(this.listed);
    button("next").ariaDisabled = !this.beyond(this.listed);
    button("previousFound").ariaDisabled = !this.before(found);
    button("nextFound").ariaDisabled = !this.beyond(found);
    this.part(".study").classList.toggle("quiz", settings.isQuiz);
  }

  async copy(text, what) {
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
      this.part(".tools .id").textContent = this.part(".spoken").textContent = `${what} is copied.`;
    } catch {
      prompt(`${what}, to copy:`, text); // a page served over plain HTTP has no clipboard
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
  inView = study;
  for (const each of pages) delete each.dataset.view;
  page.dataset.view = study && address !== "summary" ? "board" : "summary";
  for (const link of page.querySelectorAll(".views a")) {
    link.ariaCurrent = link.dataset.view === page.dataset.view ? "page" : null;
  }
  history.replaceState(settings, "");
  if (page.dataset.view !== "board") return;
  const stop = study.stops.find((each) => each.address === address);
  if (address === "board") study.go(study.stop);
  else study.show(stop ?? study.stops[0]);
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
  if (action) inView.actions[action]();
  else if (/^[1-9]$/.test(event.key)) inView.chooseByPlace(event.key - 1);
  else return;
  event.preventDefault();
}

if (document.documentElement.matches(".live")) {
  addEventListener("hashchange", route);
  addEventListener("keydown", pressed);
  route();
}
