import { h } from './dom.js';
import { count } from './format.js';

export const panel = (name, title, tools, ...body) =>
  h('section.panel', { class: name, 'aria-label': title }, h('header', h('h2', title), h('div.tools', tools)), h('div.body', ...body));

export const badge = (text, tone) => h('span.badge', { class: tone }, text);

export const empty = text => h('p.empty', text);

export const facts = pairs => h('dl.facts', pairs.filter(Boolean).map(([name, value]) => h('div', h('dt', name), h('dd', value))));

// meter turns amber at 80%, where the alert is.
export function meter(share, text) {
  const tone = share >= 1 ? 'bad' : share >= 0.8 ? 'warn' : 'info';
  return h('span.meter', h('span.track', h('i', { class: tone, style: { width: `${Math.min(100, share * 100)}%` } })), h('span', text));
}

// table takes columns, each [title, cell(row), classes]. A click on a row follows its link, which keyboards find in a
// cell, or chooses it, which the arrow keys do too.
export function table(columns, rows, { key, link, choose, selected } = {}) {
  const shown = columns.filter(Boolean);
  const act = choose ?? (link && (row => (location.hash = link(row))));
  const draw = (row, i) => h('tr', {
    key: key?.(row), class: act && 'linked', 'aria-current': selected?.(row) && 'true',
    onclick: act && (event => void (!event.target.closest('a, button') && getSelection().isCollapsed && act(row))),
    ...(choose && { tabindex: selected(row) || i === 0 ? 0 : -1, onfocus: () => choose(row), onkeydown: step }),
  }, shown.map(([, cell, classes]) => h('td', { class: classes }, cell(row))));
  return h('table', h('thead', h('tr', shown.map(([title, , classes]) => h('th', { class: classes, scope: 'col' }, title)))), h('tbody', rows.map(draw)));
}

function step(event) {
  const next = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

// field is a labelled input, or with options, each [value, label], a choice.
export function field({ label, options, wide, help, ...input }) {
  const control = options
    ? h('select', { name: input.name }, options.map(([value, text]) => h('option', { value, selected: value === input.value }, text)))
    : h('input', { type: 'text', spellcheck: 'false', ...input });
  return h('label.field', { class: wide && 'wide' }, h('span', label), control, help && h('small', help));
}

// Finder filters a long list and shows a page of it, so that the size of the page does not grow with the venue's.
export class Finder {
  static size = 100;
  text = '';
  page = 0;

  constructor(redraw) {
    this.redraw = redraw;
  }

  pick(rows, describe) {
    const wanted = this.text.trim().toLowerCase();
    const found = wanted ? rows.filter(row => describe(row).toLowerCase().includes(wanted)) : rows;
    this.total = found.length;
    this.page = Math.max(0, Math.min(this.page, Math.ceil(found.length / Finder.size) - 1));
    return found.slice(this.page * Finder.size, (this.page + 1) * Finder.size);
  }

  tools(label) {
    const [first, last] = [this.page * Finder.size + 1, Math.min(this.total, (this.page + 1) * Finder.size)];
    const turn = (by, name, text, disabled) => h('button', { 'aria-label': name, disabled, onclick: () => this.set({ page: this.page + by }) }, text);
    return [
      this.total > Finder.size && h('span.pager', `${count(first)}–${count(last)} of ${count(this.total)}`,
        turn(-1, 'Previous page', '‹', first === 1), turn(1, 'Next page', '›', last === this.total)),
      h('input.filter', { type: 'search', placeholder: 'Filter', 'aria-label': label, oninput: e => this.set({ text: e.target.value, page: 0 }) }),
    ];
  }

  set(change) {
    Object.assign(this, change);
    this.redraw();
  }
}
