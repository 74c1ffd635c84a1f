// Draws a board with the page's shapes. Every place on it comes from GEOMETRY.
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const use = (name, [x, y] = [0, 0]) => shape("use", { href: `#bg-${name}`, x, y });
const label = (text, [x, y], fill = "#111") => shape("text", { x, y: y + 6, fill }, text);

function checkers(counts, spots, ink) {
  return counts.flatMap((count, point) => {
    const drawn = spots[point].slice(0, count);
    const isCounted = count > drawn.length || (count > 0 && point === 0);
    const number = isCounted ? [label(count, drawn.at(-1), ink)] : [];
    return [...drawn.map((spot) => use("checker", spot)), ...number];
  });
}

function arrow([origin, originHeight, target, targetHeight], spots) {
  const at = (point, height) => spots[point].slice(0, height).at(-1);
  return shape("path", { d: `M${at(origin, originHeight)}L${at(target, targetHeight)}` });
}

// The points are numbered for the player who acts, so that they agree with the plays' names.
function drawBoard(board, { sides, turn, seat, dice, cube, arrows, arrowKind, bottom, banner }) {
  const edge = (who) => (who === bottom ? "near" : "far");
  const { spots, fills, inks } = GEOMETRY;
  board.replaceChildren(use("board"), use(edge(seat ?? bottom)));
  sides?.forEach((counts, who) => {
    const rolled = who === turn && dice ? dice.map((die, i) => use(`d${die}`, GEOMETRY.dice[i])) : [];
    const pieces = [...checkers(counts, spots[edge(who)], inks[who]), ...rolled];
    board.append(shape("g", { fill: fills[who], color: inks[who], "data-seat": who }, ...pieces));
  });
  if (cube) {
    const [value, place] = cube;
    const spot = GEOMETRY.cube[place] ?? GEOMETRY.cube[edge(place)];
    board.append(use("cube", spot), label(value, spot));
  }
  const paths = arrows.map((each) => arrow(each, spots[edge(turn)]));
  board.append(shape("g", { ...GEOMETRY.arrows[arrowKind], class: "arrows" }, ...paths));
  if (!banner) return;
  // It goes on the half of the board that has neither the dice nor an offered cube.
  const [x, y] = GEOMETRY.cube.offered;
  const centre = dice ? x : board.viewBox.baseVal.width - x;
  const strip = shape("rect", { x: centre - 110, y: y - 18, width: 220, height: 36, rx: 6, fill: "#ffe9a8" });
  board.append(shape("g", { class: "banner" }, strip, label(banner, [centre, y])));
}
