// A grip is one thing that a hand can move: a control, a map's dot or a data point. It has
//   place(position)       where the thing is, as [across, down]
//   put(position, place)  the position with the thing as near to that place as it can go
// A grip in the picture measures in the figure's points, and has the `box` that it moves in.

const nearest = (distances) => distances.indexOf(Math.min(...distances));
const between = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const within = (value, least, most) => Math.min(Math.max(value, least), most);

function controlGrip(control, stops) {
  return {
    stops,
    place: (position) => [position[control], 0],
    put: (position, [index]) => position.with(control, within(index, 0, stops - 1)),
  };
}

function zoneGrip({ box, tracks }) {
  const stop = ({ places, axis }, at) => nearest(places.map((p) => Math.abs(p - at[axis])));
  return {
    box,
    place: (position) =>
      tracks.reduce((at, t) => at.with(t.axis, t.places[position[t.control]]), [0, 0]),
    put: (position, at) => tracks.reduce((to, t) => to.with(t.control, stop(t, at)), position),
  };
}

function pointGrip({ control, box, places, free }, i) {
  return {
    box,
    place: (position) => position[control].find((moved) => moved[0] === i)?.slice(1) ?? places[i],
    put(position, at) {
      const inside = at.map((v, axis) =>
        free[axis] ? Math.round(within(v, box[axis], box[axis + 2])) : places[i][axis],
      );
      const others = position[control].filter((moved) => moved[0] !== i);
      return position.with(control, [...others, [i, ...inside]].sort((a, b) => a[0] - b[0]));
    },
  };
}

// Every grip of a figure. Only a zone that moves two sliders is a map: one with a single slider
// needs no frame that the slider does not.
function gripsOf(scene) {
  const zones = scene.zones.map(zoneGrip);
  return {
    controls: scene.stops.map((stops, i) => stops && controlGrip(i, stops)),
    zones,
    maps: zones.filter((_, i) => scene.zones[i].tracks.length > 1),
    points: scene.points.map((set) => set.places.map((_, i) => pointGrip(set, i))),
  };
}
