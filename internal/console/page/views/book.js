import { at } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { live } from '../lib/feeds.js';
import { decimal, none, size } from '../lib/format.js';
import { empty, table } from '../lib/widgets.js';

// A book also gathers the last price of each second, for as long as it is shown.
function merge(known, fresh) {
  const prices = new Map(known?.prices);
  for (const trade of fresh.trades.toReversed()) {
    const second = Math.floor(Date.parse(trade.time) / 1000) * 1000;
    if (!trade.busted) prices.set(second, trade);
    else if (prices.get(second)?.trade_id === trade.trade_id) prices.delete(second);
  }
  return { ...fresh, prices: [...prices].sort(([a], [b]) => a - b).slice(-300) };
}

export const bookOf = instrument => live(at`/instruments/${instrument.symbol}/book`, { merge });

export const sideTone = trade => (trade.busted ? 'dim busted' : trade.side === 'buy' ? 'good' : 'bad');

// lastPrice has an arrow for the direction of its last change.
export function lastPrice(instrument, book) {
  const [last, ...earlier] = book?.trades.filter(trade => !trade.busted) ?? [];
  if (!last) return h('span.last.dim', none);
  const before = earlier.find(trade => trade.price !== last.price);
  const up = Number(last.price) > Number(before?.price);
  return h('span.last', { class: before && (up ? 'good' : 'bad') }, before && h('small', up ? '▲ ' : '▼ '), decimal(last.price, instrument.tick));
}

// ladder puts bids and asks side by side. A level's bar is all the quantity at its price or better.
export function ladder({ tick, lot }, book, { levels, orders }) {
  if (!book) return null;
  if (book.bids.length + book.asks.length === 0) return empty('No resting orders.');
  const [bids, asks] = [book.bids, book.asks].map(side => {
    let total = 0;
    return side.slice(0, levels).map(level => ({ ...level, total: (total += Number(level.quantity)) }));
  });
  const most = Math.max(bids.at(-1)?.total ?? 0, asks.at(-1)?.total ?? 0);
  const side = (name, tone, rows) => {
    const bar = level => h('i.bar', { style: { '--share': level.total / most } });
    const align = name === 'Bid' ? '' : 'number';
    const columns = [
      orders && ['Orders', level => level.orders, `dim ${align}`],
      ['Size', level => (orders ? decimal : size)(level.quantity, lot), orders ? 'number' : align],
      [name, level => [bar(level), decimal(level.price, tick)], `${tone} price ${name === 'Bid' ? 'number' : ''}`],
    ];
    return h('div', { class: name.toLowerCase() }, table(name === 'Bid' ? columns : columns.reverse(), rows));
  };
  return h('div.ladder', side('Bid', 'good', bids), side('Ask', 'bad', asks));
}

// The instruments on the overview are this browser's own choice.
const maxPins = 4;

export function pinned(instruments) {
  const symbols = JSON.parse(localStorage.getItem('pinned')) ?? [];
  const chosen = symbols.flatMap(symbol => instruments.find(i => i.symbol === symbol) ?? []);
  return [...new Set([...chosen, ...instruments.slice(0, maxPins)])].slice(0, maxPins);
}

export function pin(instrument, instruments) {
  localStorage.setItem('pinned', JSON.stringify([instrument, ...pinned(instruments)].slice(0, maxPins).map(i => i.symbol)));
}
