import { h } from './dom.js';
import { clock } from './format.js';

const span = 5 * 60_000;
const shortest = 60_000;
const gap = 5_000;

// chart draws series, each {name, tone, value(point), area}, over points that have a time in milliseconds.
// Marks, each {time, label}, are drawn as upright lines. With a tick it is a chart of prices: its axis does not
// start at zero, and each value holds until the next.
export function chart({ name, points, series, format, marks = [], tick }) {
  const end = points.at(-1)?.time ?? Date.now();
  const start = end - Math.min(span, Math.max(shortest, end - (points[0]?.time ?? end)));
  const shown = points.filter(p => p.time >= start);
  const values = series.flatMap(s => shown.map(p => s.value(p) ?? 0));
  const [bottom, top] = tick ? around(values, tick) : [0, ceiling(Math.max(0, ...values))];
  const x = time => ((time - start) / (end - start)) * 100;
  const y = value => 100 - ((value - bottom) / (top - bottom)) * 100;
  const quarters = [0, 1, 2, 3, 4];
  return h('div.chart', { role: 'img', 'aria-label': name },
    h('div.y-axis', quarters.map(i => h('span', format(top - ((top - bottom) * i) / 4)))),
    h('div.plot',
      h('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none' },
        h('path.grid', { d: quarters.map(i => `M0 ${i * 25}H100`).join('') }),
        series.filter(s => shown.some(s.value)).map(s => {
          const lines = (tick ? [shown] : runs(shown, s.value)).map(run => run.map(p => [x(p.time).toFixed(2), y(s.value(p)).toFixed(2)]));
          const trace = line => `M${line[0]}` + line.map(([across, up]) => (tick ? `H${across}V${up}` : `L${across} ${up}`)).join('');
          return [
            s.area && h('path.area', { class: s.tone, d: lines.map(l => `${trace(l)}V100H${l[0][0]}Z`).join('') }),
            h('path.line', { class: s.tone, d: lines.map(trace).join('') }),
          ];
        })),
      marks.filter(m => m.time >= start).map(m => h('div.mark', { style: { left: `${Math.min(100, x(m.time))}%` } }, h('span', m.label)))),
    h('div.x-axis', quarters.map(i => h('span', clock(start + ((end - start) * i) / 4)))));
}

export const legend = series => h('div.legend', series.map(s => h('span', h('i', { class: s.tone }), s.name)));

// runs breaks a line wherever nothing was measured, so that an outage is not drawn over.
function runs(points, value) {
  const found = [];
  let last;
  for (const point of points.filter(p => value(p) != null)) {
    if (!last || point.time - last.time > gap) found.push([]);
    found.at(-1).push(point);
    last = point;
  }
  return found;
}

// around is a range with room on both sides of the values, whose quarters are whole ticks.
function around(values, tick) {
  const [low, high] = [Math.round(Math.min(...values) / tick), Math.round(Math.max(...values) / tick)];
  const quarter = Math.ceil((high - low + 2) / 4);
  const bottom = Math.max(0, low - Math.floor((4 * quarter - (high - low)) / 2));
  return [bottom * tick, (bottom + 4 * quarter) * tick];
}

// ceiling is the least number above max whose quarters are round.
function ceiling(max) {
  if (max === 0) return 4;
  const unit = 10 ** Math.floor(Math.log10(max));
  return unit * [1.2, 1.6, 2, 4, 6, 8, 10].find(step => step * unit >= max);
}
