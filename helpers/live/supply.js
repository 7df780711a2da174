// Keeps the browser stocked with the frames that the hand is about to need.
// A position lists each control's index. A frame is [svg, sentence, failed], drawn by Python.

const MOST_CHARACTERS = 12e6; // the cache's bound, for each figure
const MOST_AHEAD = 1000; // frames kept ready around the current position
const MOST_URGENT = 6; // requests for the current position that may be on their way at once
const MOST_QUEUED = 90; // ms of batches on their way at once, which a cell may have to wait for
const MOST_PRIMED = 160; // frames, for all the data points that a hand has not come near
const HEAD_START = 12; // stops each way along the controls, while the hand is busy in the picture
const BATCH = 30; // ms of kernel time
const BATCH_GAP = 50; // ms between batches, which leaves the kernel room for a cell
const NEAR = 30; // ms for a round trip, below which the exact frame comes soon enough
const SHARE = 0.16; // of the kernel's time, for guesses at where a pointer will go
const LOAN = 700; // ms of that share which may be spent early
const STILL = 35; // ms without a move, after which the hand may have stopped
const REST = 60; // ms without a move, after which it may go to any control
const REST_IN_PICTURE = 250; // longer, since the next frame is likely to be urgent too
const LOST = 3000; // ms after which a request no longer holds up the next

const keyOf = JSON.stringify;

class Supply {
  // A `baked` figure has no kernel, and no frame to guess at.
  constructor(grips, send, baked) {
    this.baked = baked;
    this.grips = grips;
    this.send = send;
    this.frames = new Map(); // [position, frame] by key, least recently used first
    this.characters = 0;
    this.reaches = new WeakMap(); // see `reach`
    this.asked = new Map(); // by request id
    this.travel = 0; // ms for a round trip, without the kernel's own time
    this.cost = 0; // ms of kernel time for an urgent frame
    this.pace = 2; // ms of kernel time for a frame in a batch
    this.trail = []; // the pointer's latest [time, place]
    this.movedAt = this.urgentAt = this.batchAt = -Infinity;
    this.paidAt = 0; // when the kernel's share will have paid for the guesses so far
    this.visible = false;
  }

  get distant() {
    return !this.baked && this.travel > NEAR;
  }

  get waiting() {
    return [...this.asked.values()];
  }

  get stocked() {
    return Array.from(this.frames.values(), ([position]) => position);
  }

  get(position) {
    const key = keyOf(position);
    const entry = this.frames.get(key);
    if (entry) {
      this.frames.delete(key);
      this.frames.set(key, entry);
    }
    return entry?.[1];
  }

  put(position, frame) {
    if (this.frames.has(keyOf(position))) return;
    this.frames.set(keyOf(position), [position, frame]);
    this.characters += frame[0].length + frame[1].length;
    for (const [key, [, old]] of this.frames) {
      if (this.characters <= MOST_CHARACTERS || this.frames.size === 1) break;
      this.frames.delete(key);
      this.characters -= old[0].length + old[1].length;
    }
  }

  // Those of `positions` that differ from the current one by `grip` alone.
  reach(grip, positions) {
    const rest = (position) => {
      if (!this.reaches.has(position)) this.reaches.set(position, new Map());
      const known = this.reaches.get(position);
      if (!known.has(grip)) known.set(grip, keyOf(grip.put(position, [0, 0])));
      return known.get(grip);
    };
    const own = rest(this.position);
    return positions.filter((position) => rest(position) === own);
  }

  // The position with a frame that is nearest to the current one, if it is nearer than `shown`.
  nearer(shown) {
    // A map's frames also serve its sliders.
    const reaches = (grip) => this.reach(grip, [shown]).length;
    const grip = (!this.held?.box && this.grips.maps.find(reaches)) || this.held;
    if (!grip) return;
    const here = grip.place(this.position);
    const away = (position) => between(grip.place(position), here);
    const stocked = this.reach(grip, this.stocked);
    const best = stocked[nearest(stocked.map(away))];
    if (best && (!reaches(grip) || away(best) < away(shown))) return best;
  }

  // `grip` is the one in the picture that made the move, if any did.
  moveTo(position, grip) {
    const now = performance.now();
    if (this.position) {
      const moved = position.findIndex((at, i) => keyOf(at) !== keyOf(this.position[i]));
      const held = grip ?? this.grips.controls[moved];
      // Only one control's steady drag can flood the kernel, so a change of control waits for nothing.
      if (held !== this.held) this.urgentAt = -Infinity;
      this.sweeping = held === this.held && now - this.movedAt < REST;
      this.held = held;
      this.movedAt = now;
    }
    this.position = position;
    for (const [id, request] of this.asked) {
      if (now - request.at > LOST) this.asked.delete(id);
    }
    this.ask();
  }

  // The pointer is about to put `grip` at `place`, or if `dragging` is doing so.
  aim(grip, place, dragging) {
    const now = performance.now();
    const goesOn = dragging && this.aimed?.dragging && grip === this.aimed.grip;
    const recent = goesOn ? this.trail.filter(([then]) => now - then < 3 * MEMORY) : [];
    this.trail = [...recent, [now, place]];
    const changed = grip !== this.aimed?.grip || (grip && dragging !== this.aimed.dragging);
    this.aimed = grip && { grip, dragging };
    if (changed || (grip && !dragging && this.distant)) this.ask();
  }

  // Returns when the request was made, if it was for what was then the current position.
  receive({ id, ms }, frames) {
    for (const [position, frame] of frames) this.put(position, frame);
    const request = this.asked.get(id);
    this.asked.delete(id);
    if (!request) return;
    const travel = performance.now() - request.at - ms;
    this.travel = this.travel ? Math.min(travel, 0.9 * this.travel + 0.1 * travel) : travel;
    if (request.key) this.cost = ms;
    else this.pace = Math.max(ms / frames.length, 0.1);
    return request.key && request.at;
  }

  ask() {
    clearTimeout(this.timer);
    if (!this.visible) return;
    const now = performance.now();
    const key = keyOf(this.position);
    const wanted = !this.frames.has(key) && !this.waiting.some((request) => request.key === key);
    // A sweeping hand will have left this place long before a distant kernel has drawn it.
    const outruns = this.distant && this.sweeping && this.aimed?.dragging;
    const stillAt = outruns ? this.movedAt + STILL : now;
    const next =
      wanted && now >= stillAt
        ? this.askForCurrent(now)
        : Math.min(this.askAhead(now), wanted ? stillAt : Infinity);
    if (next < Infinity) this.timer = setTimeout(() => this.ask(), Math.ceil(next - now));
  }

  // This and `askAhead` return when to ask again, unless a move or a reply comes first.
  askForCurrent(now) {
    // Overlapping requests hide a slow network. Spacing them leaves the kernel no backlog.
    const urgent = this.waiting.filter((request) => request.key).length;
    if (urgent >= Math.min(MOST_URGENT, 1 + this.travel / NEAR)) return Infinity;
    const due = this.urgentAt + Math.max(20, 2 * this.cost);
    if (urgent && now < due) return due;
    this.urgentAt = now;
    this.request([this.position], 0, keyOf(this.position));
    return now; // Another control may be about to move, and must not queue behind a batch.
  }

  askAhead(now) {
    const queued = this.waiting.reduce((sum, request) => sum + request.budget, 0);
    if (queued + BATCH > MOST_QUEUED) return Infinity;
    if (queued && now < this.batchAt + BATCH_GAP) return this.batchAt + BATCH_GAP;
    const budget = queued || this.distant ? BATCH : 8;
    const { guesses, changeAt } = this.guess(now);
    const missing = this.missing(guesses, Math.min(Math.ceil(budget / this.pace), 64));
    // With only points to drag, nothing else would tell how far away the kernel is.
    if (!missing.length && !this.travel && !queued && !this.baked) this.request([this.position], 1);
    if (!missing.length) return changeAt;
    const guessed = missing.filter(([grip]) => grip.box).length;
    this.paidAt = Math.max(this.paidAt, now) + (guessed * this.pace) / SHARE;
    this.batchAt = now;
    const positions = missing.map(([, position]) => position);
    this.request(positions, Math.min(budget, Math.ceil(2 * positions.length * this.pace)));
    return now + BATCH_GAP;
  }

  // Returns the sources of guesses, likeliest first, and when time alone will change them.
  guess(now) {
    let changeAt = Infinity;
    const reached = (time) => now >= time || void (changeAt = Math.min(changeAt, time));
    // The less likely a guess in the picture, the less of the kernel's time it may borrow.
    const affords = (part) => this.distant && reached(this.paidAt - (part * LOAN) / SHARE);
    const guesses = [];
    const { grip, dragging } = this.aimed ?? {};
    if (grip) {
      const [aimedAt, place] = this.trail.at(-1);
      const lead = now - aimedAt + this.travel + 2 * this.pace;
      const path = (turns) => onward(grip, this.trail, lead, BATCH_GAP + STRIDE, turns);
      if (dragging && this.trail.length > 1 && !reached(aimedAt + REST)) {
        if (affords(1)) guesses.push(path(true));
        if (affords(0.8)) guesses.push(path(false));
      } else if (affords(0.7)) guesses.push(around(grip, place));
    }
    if (dragging) return { guesses, changeAt };

    const { controls, maps, points } = this.grips;
    const resting = reached(this.movedAt + (this.held?.box ? REST_IN_PICTURE : REST));
    const here = (each) => each.place(this.position);
    const furthest = grip || this.held?.box ? HEAD_START : undefined;
    const sources = controls
      .filter((each) => each && (resting || each === this.held))
      .map((each) => along(each, here(each), each === this.held ? undefined : furthest));
    if (resting && affords(0.5)) {
      // A finger does not hover, so each point gets a few frames, if there are few points.
      const rings = [[6, 16, 32], [8, 24], [6], []].find(
        ({ length }) => 4 * length * points.flat().length <= MOST_PRIMED,
      );
      const primed = rings.length ? points.flat().map((p) => around(p, here(p), rings, 4)) : [];
      sources.push(...maps.map(across), inTurn(primed));
    }
    return { guesses: [...guesses, inTurn(sources)], changeAt };
  }

  // The first `count` guesses that no frame answers, here or on its way, as [grip, position].
  missing(guesses, count) {
    const coming = this.waiting.flatMap((request) => request.positions);
    const keys = new Set(coming.map((position) => keyOf(position)));
    const known = [...this.stocked, ...coming];
    const taken = new Map(); // each grip's places that have a frame
    let room = Math.min(MOST_AHEAD, (MOST_CHARACTERS / 2 / this.characters) * this.frames.size);
    const missing = [];
    for (const source of guesses) {
      for (const [grip, place, slack] of source) {
        if (room-- <= 0 || missing.length === count) return missing;
        const position = grip.put(this.position, place);
        const key = keyOf(position);
        if (this.frames.has(key) || keys.has(key)) continue;
        if (slack) {
          if (!taken.has(grip)) taken.set(grip, this.reach(grip, known).map(grip.place));
          const at = grip.place(position);
          if (taken.get(grip).some((other) => between(other, at) <= slack)) continue;
          taken.get(grip).push(at);
        }
        keys.add(key);
        missing.push([grip, position]);
      }
    }
    return missing;
  }

  request(positions, budget, key) {
    const id = Math.random();
    this.asked.set(id, { at: performance.now(), key, positions, budget });
    this.send({ id, positions, budget });
  }
}
