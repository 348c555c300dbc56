// Prices, quantities and IDs come as decimal text and stay text, since a JavaScript number would round them.

export const none = '–';

const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export const count = n => (n == null ? none : whole.format(n));
export const compact = n => short.format(n);
export const countOf = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

// decimal groups the thousands, and shows at least as many places as step has.
export function decimal(text, step = '') {
  if (text == null || text === '') return none;
  const [units, fraction = ''] = text.split('.');
  const places = fraction.padEnd(step.split('.')[1]?.length ?? 0, '0');
  return units.replace(/\B(?=(\d{3})+$)/g, ',') + (places && '.' + places);
}

// size is for a narrow column.
export const size = (text, step) => (Number(text) >= 100_000 || Number(step) >= 1000 ? compact(Number(text)) : decimal(text, step));

export function duration(ms) {
  if (ms == null) return none;
  if (ms === 0) return '0';
  const [value, unit] = ms < 0.9995 ? [ms * 1000, 'µs'] : ms < 999.5 ? [ms, 'ms'] : [ms / 1000, 's'];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

// Every time is UTC, as FIX's are.
const iso = time => new Date(time).toISOString();
export const clock = time => iso(time).slice(11, 19);
export const clockMillis = time => iso(time).slice(11, 23);
export const stamp = time => iso(time).slice(0, 23).replace('T', ' ');
export const stampMicros = time => stamp(time) + (/\.\d{3}(\d{1,3})/.exec(time)?.[1] ?? '').padEnd(3, '0');

export const words = name => name.replaceAll('_', ' ').replace(/^./, first => first.toUpperCase());

// visible spells out what would be unseen in a member's text, or would reorder the text around it.
export const visible = text => String(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, c => `\\u{${c.codePointAt(0).toString(16)}}`);
