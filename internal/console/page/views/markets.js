import { chart } from '../lib/chart.js';
import { operator } from '../lib/control.js';
import { h } from '../lib/dom.js';
import { live, redraw } from '../lib/feeds.js';
import { clockMillis, decimal, none, words } from '../lib/format.js';
import { to } from '../lib/route.js';
import { empty, facts, Finder, panel, table } from '../lib/widgets.js';
import { bookOf, ladder, lastPrice, pin, pinned, sideTone } from './book.js';
import { addInstrument, bust, bustByID, editInstrument, stateBadge, stateControls } from './trading.js';

const finder = new Finder(redraw);

export function markets({ symbol }) {
  const market = live('/market');
  if (!market) return null;
  const { instruments } = market;
  const chosen = symbol ? instruments.find(i => i.symbol === symbol) : instruments[0];
  const rows = finder.pick(instruments, i => `${i.symbol} ${words(i.state)}`);
  const link = i => to('markets', { symbol: i.symbol });
  const book = chosen && bookOf(chosen);
  return [
    panel('instruments', 'Instruments', finder.tools('Filter instruments'),
      operator() && h('div.actions', addInstrument(), stateControls(market.state)),
      table([
        ['Symbol', i => h('a.strong', { href: link(i) }, i.symbol), 'clip'],
        ['State', i => stateBadge(i.state)],
        ['Tick', i => i.tick, 'number dim'],
        ['Shard', i => i.shard, 'number dim'],
      ], rows, { key: i => i.symbol, link, selected: i => i === chosen }),
      rows.length === 0 && empty('No instrument matches.')),
    chosen ? [
      summary(chosen, instruments, book),
      prices(chosen, book),
      panel('depth', 'Depth', null, ladder(chosen, book, { levels: 20, orders: true })),
      tape(chosen, book),
    ] : panel('summary', 'Instrument', null, empty(`${symbol} is not listed.`)),
  ];
}

function summary(i, instruments, book) {
  const halt = i.auto_halt?.move && `${i.auto_halt.move} in ${i.auto_halt.within}`;
  const onclick = () => {
    pin(i, instruments);
    redraw();
  };
  return h('section.panel.summary', { key: i.symbol },
    h('header',
      h('div.quote', h('h2', i.symbol), lastPrice(i, book), stateBadge(i.state)),
      h('div.tools', !pinned(instruments).includes(i) && h('button', { onclick }, 'Show on overview'), editInstrument(i), stateControls(i.state, i.symbol))),
    facts([
      ['Tick', i.tick], ['Lot', decimal(i.lot)], ['Price collar', i.collar ?? none], ['Reference price', decimal(i.reference_price)],
      ['Largest quantity', decimal(i.max_quantity)], ['Largest value', decimal(i.max_value)], ['Halts on a move of', halt ?? none],
    ]));
}

function prices({ symbol, tick }, book) {
  const points = book?.prices.map(([time, trade]) => ({ time, price: Number(trade.price) })) ?? [];
  const series = [{ tone: 'info', value: point => point.price, area: true }];
  const format = price => decimal(price.toFixed(tick.split('.')[1]?.length ?? 0));
  return panel('prices', 'Price', null,
    points.length > 0 ? chart({ name: `Price of ${symbol}`, points, series, format, tick: Number(tick) }) : book && empty('No recent trades.'));
}

// The tape stands still while it is pointed at or tabbed into, so that Bust is pressed on the trade that was meant.
let held;

function tape(i, book) {
  const paused = held?.symbol === i.symbol && document.querySelector('.tape tbody:hover, .tape tbody :focus-visible');
  if (!paused) held = book;
  const trades = (held?.trades ?? []).map(t => book?.trades.find(fresh => fresh.trade_id === t.trade_id) ?? t);
  const [price, quantity] = [t => decimal(t.price, i.tick), t => decimal(t.quantity, i.lot)];
  return panel('tape', 'Trades', [paused && h('span.warn', 'Paused'), bustByID()],
    trades.length === 0 ? book && empty('No recent trades.') : table([
      ['Time', t => clockMillis(t.time), 'dim'],
      ['Taker', t => words(t.side), 'dim'],
      ['Price', t => h('span', { class: sideTone(t) }, price(t)), 'number strong'],
      ['Size', quantity, 'number'],
      ['Trade ID', t => t.trade_id, 'number dim'],
      ['', t => (t.busted ? h('span.warn', 'Busted') : bust(t, `${quantity(t)} ${i.symbol} at ${price(t)}, at ${clockMillis(t.time)} UTC`)), 'number'],
    ], trades, { key: t => t.trade_id }));
}
