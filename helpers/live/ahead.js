// Guesses where the hand will go. Each guess is [grip, place, slack]: any frame that has the
// grip within `slack` of that place will do. The likeliest guesses come first.

const RINGS = [3, 7, 13, 21, 31, 43]; // points from the hand
const GRID = 11; // places along each side of a map
const STRIDE = 22; // ms of the hand's travel between frames on its path
const MEMORY = 70; // ms over which its speed is judged

// A control's stops, as far as `furthest` each way.
function* along(grip, [index], furthest = grip.stops) {
  for (let distance = 1; distance <= furthest; distance++) {
    for (const stop of [index + distance, index - distance]) {
      if (0 <= stop && stop < grip.stops) yield [grip, [stop, 0], 0];
    }
  }
}

// For a hand that may set off any way: close together near it, and further apart further out.
function* around(grip, [x, y], rings = RINGS, ways = 8) {
  for (const radius of rings) {
    for (let way = 0; way < ways; way++) {
      const angle = (2 * Math.PI * way) / ways;
      yield [grip, [x + radius * Math.cos(angle), y + radius * Math.sin(angle)], radius / 4];
    }
  }
}

// For a hand that may land anywhere: a rough grid first, and then the places between.
function* across(grip) {
  const [left, top, right, bottom] = grip.box;
  const [wide, high] = [(right - left) / GRID, (bottom - top) / GRID];
  for (const step of [3, 1]) {
    for (let i = step / 2; i < GRID; i += step) {
      for (let j = step / 2; j < GRID; j += step) {
        yield [grip, [left + i * wide, top + j * high], Math.min(wide, high) / 3];
      }
    }
  }
}

// Where a hand will be from `lead` to `lead + span` ms on, if it goes straight, or if it `turns`
// and speeds up as it has been doing. `trail` lists its latest [time, place].
function* onward(grip, trail, lead, span, turns) {
  const before = ([time]) => trail.findLast(([then]) => then <= time - MEMORY) ?? trail[0];
  const last = trail.at(-1);
  const [middle, first] = [before(last), before(before(last))];
  if (middle[0] === last[0]) return;
  const velocity = ([t0, from], [t1, to]) => to.map((v, axis) => (v - from[axis]) / (t1 - t0));
  const now = velocity(middle, last);
  const earlier = turns && first[0] < middle[0] ? velocity(first, middle) : now;
  const slack = (Math.hypot(...now) * STRIDE) / 2;
  for (let t = lead; t < lead + span; t += STRIDE) {
    const bend = (t + last[0] - middle[0]) / (last[0] - first[0]); // of a parabola through the three
    yield [grip, last[1].map((v, i) => v + t * (now[i] + bend * (now[i] - earlier[i]))), slack];
  }
}

// One guess from each source in turn.
function* inTurn(sources) {
  while (sources.length) {
    const next = sources.map((source) => source.next());
    sources = sources.filter((_, i) => !next[i].done);
    for (const { done, value } of next) if (!done) yield value;
  }
}
