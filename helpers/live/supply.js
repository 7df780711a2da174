// Keeps the browser stocked with the frames that the hand is about to need.
// A position lists each control's index. A frame is [svg, sentence, failed], drawn by Python.

const MOST_CHARACTERS = 12e6; // the cache's bound, for each figure
const MOST_AHEAD = 600; // frames kept ready around the current position
const MOST_URGENT = 6; // requests for the current position that may be on their way at once
const MOST_BATCHES = 3; // on their way at once, so that a distant kernel does not stand idle
const BATCH_GAP = 50; // ms between those, which leaves the kernel room for a cell
const NEAR = 30; // ms for a round trip, below which short batches lose little
const REST = 60; // ms without a move, after which the hand may go to any control
const REST_IN_PICTURE = 250; // longer, since the next frame is likely to be urgent too
const LOST = 3000; // ms after which a request no longer holds up the next

const keyOf = JSON.stringify;

class Supply {
  constructor(stops, send) {
    this.stops = stops;
    this.send = send;
    this.frames = new Map(); // least recently used first
    this.characters = 0;
    this.asked = new Map(); // by request id
    this.travel = 0; // ms for a round trip, without the kernel's own time
    this.cost = 0; // ms of kernel time for an urgent frame
    this.pace = 2; // ms of kernel time for a frame in a batch
    this.movedAt = this.urgentAt = this.batchAt = -Infinity;
    this.visible = false;
  }

  get(position) {
    const key = keyOf(position);
    const frame = this.frames.get(key);
    if (frame) {
      this.frames.delete(key);
      this.frames.set(key, frame);
    }
    return frame;
  }

  put(position, frame) {
    if (this.frames.has(keyOf(position))) return;
    this.frames.set(keyOf(position), frame);
    this.characters += frame[0].length + frame[1].length;
    for (const [key, old] of this.frames) {
      if (this.characters <= MOST_CHARACTERS || this.frames.size === 1) break;
      this.frames.delete(key);
      this.characters -= old[0].length + old[1].length;
    }
  }

  // `dragged` is true for a move in two dimensions, which no line of frames anticipates.
  moveTo(position, dragged) {
    if (this.position) {
      const moved = position.findIndex((at, i) => keyOf(at) !== keyOf(this.position[i]));
      const held = dragged ? -1 : moved;
      // Only one control's steady drag can flood the kernel, so a change of control waits for nothing.
      if (held !== this.held) this.urgentAt = -Infinity;
      this.held = held;
      this.movedAt = performance.now();
    }
    this.position = position;
    for (const [id, request] of this.asked) {
      if (performance.now() - request.at > LOST) this.asked.delete(id);
    }
    this.ask();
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
    else this.pace = ms / frames.length;
    return request.key && request.at;
  }

  ask() {
    clearTimeout(this.timer);
    if (!this.visible) return;
    const now = performance.now();
    const asked = [...this.asked.values()];
    const urgent = asked.filter((request) => request.key);
    const later = (ms) => void (this.timer = setTimeout(() => this.ask(), ms));

    const key = keyOf(this.position);
    if (!this.frames.has(key) && !urgent.some((request) => request.key === key)) {
      // Overlapping requests hide a slow network. Spacing them leaves the kernel no backlog.
      if (urgent.length >= Math.min(MOST_URGENT, 1 + this.travel / NEAR)) return;
      const wait = this.urgentAt + Math.max(20, 2 * this.cost) - now;
      if (urgent.length && wait > 0) return later(wait);
      this.urgentAt = now;
      this.request([this.position], 0, key);
      return later(0); // Another control may be about to move, and must not queue behind a batch.
    }

    const batches = asked.filter((request) => !request.key);
    if (batches.length >= MOST_BATCHES) return;
    if (batches.length && now < this.batchAt + BATCH_GAP) {
      return later(this.batchAt + BATCH_GAP - now);
    }
    const budget = batches.length || this.travel > NEAR ? 30 : 8; // ms of kernel time
    const count = Math.min(Math.ceil(budget / this.pace), 64);
    const coming = new Set(asked.flatMap((request) => request.positions.map((at) => keyOf(at))));
    const restsAt = this.movedAt + (this.stops[this.held] ? REST : REST_IN_PICTURE);
    const positions = this.ahead(now >= restsAt, count, coming);
    if (positions.length) {
      this.batchAt = now;
      this.request(positions, budget);
      later(BATCH_GAP);
    } else if (now < restsAt) later(restsAt - now + 1);
  }

  // The missing positions along each control, nearest first; in a drag, along the held one only.
  ahead(resting, count, coming) {
    const controls = [...this.stops.keys()].filter((i) => resting || i === this.held);
    const fits = (MOST_CHARACTERS / 2 / this.characters) * this.frames.size;
    let room = Math.min(MOST_AHEAD, fits);
    const missing = [];
    for (let distance = 1; distance < Math.max(...this.stops); distance++) {
      for (const i of controls.filter((i) => this.stops[i])) {
        for (const index of [this.position[i] + distance, this.position[i] - distance]) {
          if (index < 0 || index >= this.stops[i]) continue;
          if (room-- <= 0 || missing.length === count) return missing;
          const position = this.position.with(i, index);
          const key = keyOf(position);
          if (!this.frames.has(key) && !coming.has(key)) missing.push(position);
        }
      }
    }
    return missing;
  }

  request(positions, budget, key) {
    const id = Math.random();
    this.asked.set(id, { at: performance.now(), key, positions });
    this.send({ id, positions, budget });
  }
}
