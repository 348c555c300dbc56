import { download } from '../lib/api.js';
import { toast } from '../lib/dialog.js';
import { h } from '../lib/dom.js';
import { forget, redraw } from '../lib/feeds.js';
import { count, stampMicros, visible } from '../lib/format.js';
import { here, to } from '../lib/route.js';
import { empty, facts, field, panel, table } from '../lib/widgets.js';

// searchForm keeps its terms in the address. Submitting the same terms searches again.
export function searchForm(view, params, path, fields, verb) {
  const onsubmit = event => {
    event.preventDefault();
    const place = to(view, Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()])));
    if (place === location.hash) forget(path);
    else location.hash = place;
  };
  return h('form.panel.search', { role: 'search', onsubmit }, fields.map(f => field({ ...f, value: params[f.name] ?? '' })), h('button.solid', verb));
}

let downloading = false;

export function csvButton(path, name) {
  const onclick = async () => {
    if (downloading) return;
    downloading = true;
    redraw();
    await download(path, name).catch(failure => toast(`${name} was not saved: ${failure.message}`, 'bad'));
    downloading = false;
    redraw();
  };
  return h('button', { onclick, 'aria-disabled': String(downloading) }, downloading ? 'Downloading…' : 'Download CSV');
}

// pending stands in for a result that has not come. The venue refuses with 409 to search a history that is pruned, unless told to.
export function pending({ data, failure }) {
  if (!failure) return !data && empty('Searching…');
  const { view, params } = here();
  return h('p.failure', { role: 'alert' }, failure.message,
    failure.status === 409 && !params.partial && ['\n', h('a.link', { href: to(view, { ...params, partial: true }) }, 'Search what is left')]);
}

// Picker remembers which row of a result is decoded. A new result starts with the first row that has a message.
export class Picker {
  pick(rows, messageOf) {
    if (!rows.includes(this.row)) this.row = rows.find(messageOf);
    return this.row && messageOf(this.row);
  }

  options = {
    selected: row => row === this.row,
    choose: row => {
      this.row = row;
      redraw();
    },
  };
}

const orderTags = new Set([11, 37, 41]);

export function decoded(message) {
  if (!message) return panel('decoded', 'Fields', null, empty('No message is chosen.'));
  const value = ({ tag, value }) => (orderTags.has(tag) && value !== 'NONE'
    ? h('a.link', { href: to('orders', { id: value, session: tag !== 37 && message.session }), title: 'The order’s timeline' }, visible(value))
    : visible(value));
  return panel('decoded', 'Fields', h('span.dim', message.name),
    facts([['Time', stampMicros(message.time)], ['Session', visible(message.session)], message.seq > 0 && ['MsgSeqNum', count(message.seq)]]),
    message.note && h('p.raw.warn', visible(message.note)),
    message.fields.length > 0 && table([
      ['Tag', f => f.tag, 'number dim'],
      ['Field', f => f.name],
      ['Value', f => [h('span.mono', value(f)), f.meaning && h('span.accent', ` ${f.meaning}`)], 'wrap'],
    ], message.fields),
    h('p.raw.mono.dim', visible(message.text)));
}

// gist is what happened to which order: ExecType, Side, quantity, Symbol, price, ClOrdID and Text.
export function gist({ fields, text, note }) {
  if (fields.length === 0) return visible(text || note || '');
  const get = tag => {
    const field = fields.find(f => f.tag === tag);
    return field && visible(field.meaning || field.value);
  };
  const [quantity, price] = get(32) && get(32) !== '0' ? [get(32), get(31)] : [get(38), get(44)];
  return [note && h('span.warn', `${visible(note)} `), [get(150), get(54), quantity, get(55), price && `@ ${price}`].filter(Boolean).join(' '), ' ', h('span.dim', [get(11), get(58)].filter(Boolean).join(' · '))];
}
