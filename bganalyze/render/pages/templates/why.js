const BANNERS = {
  best: "After the best play", played: "After the play made",
  "no double": "With no double", "double/take": "After a take", take: "After a take",
};

// Works a map of rolls. `changed` is called whenever another board should be drawn.
class RollMap {
  constructor(node, changed) {
    Object.assign(this, { node, changed, choices: JSON.parse(node.dataset.choices) });
    this.rolls = [...node.querySelectorAll("[name=roll]")].sort((a, b) => a.dataset.rank - b.dataset.rank);
    this.sides = [...node.querySelectorAll("[name=choice]")];
    node.addEventListener("change", () => this.update());
    node.querySelector(".leave").addEventListener("click", () => this.leave());
  }

  get roll() { return this.rolls.find((input) => input.checked)?.value; }
  get side() { return this.sides.findIndex((input) => input.checked); }

  // What `drawBoard` needs for the chosen reply, if there is one.
  get board() {
    const { roll, side } = this;
    if (!roll) return null;
    const { name, isBest, replies, ...board } = this.choices[side];
    const { arrows, after } = replies[roll];
    const [dice, arrowKind] = [[...roll].map(Number), isBest ? "best" : "made"];
    const banner = BANNERS[this.sides[side].value];
    return { ...board, name, seat: board.turn, dice, arrows, arrowKind, after, banner };
  }

  // The rolls that make most of the difference come first.
  nextRoll() {
    this.pick(this.rolls[(this.rolls.findIndex((input) => input.checked) + 1) % this.rolls.length]);
    this.node.scrollIntoView({ block: "nearest" });
  }

  pickSide(side) { this.pick(this.sides[side % this.sides.length]); }

  pick(input) {
    input.checked = true;
    this.update();
  }

  leave() {
    for (const input of this.rolls) input.checked = false;
    if (this.node.contains(document.activeElement)) document.activeElement.blur();
    this.update();
  }

  update() {
    const { roll } = this;
    this.node.classList.toggle("chosen", Boolean(roll));
    this.node.querySelector(".by").textContent = this.rolls.find((input) => input.checked)?.title ?? "";
    this.sides.forEach(({ parentNode: line }, side) => {
      const { name = "", equity = "" } = this.choices[side].replies[roll] ?? {};
      const step = (textContent) => [Object.assign(document.createElement("i"), { textContent }), " "];
      line.querySelector("b").replaceChildren(...name.split(" ").flatMap(step));
      line.querySelector("span").textContent = equity;
    });
    this.changed();
  }
}
