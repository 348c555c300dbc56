import { control, post } from '../lib/control.js';
import { h } from '../lib/dom.js';
import { live, redraw } from '../lib/feeds.js';
import { clock, count, duration, none, stamp, words } from '../lib/format.js';
import { badge, empty, Finder, panel, table } from '../lib/widgets.js';
import { limitsTable } from './limits.js';

const finder = new Finder(redraw);
const roleTones = { active: 'good', gateway: 'good', standby: 'info', silent: 'bad' };
const role = node => badge(words(node.role), roleTones[node.role]);

export function cluster() {
  const status = live('/status');
  const all = live('/limits', { every: 3000 }) ?? [];
  const limits = finder.pick(['gateway', 'shard', 'firm'].flatMap(scope => all.filter(l => l.scope === scope)), l => l.name);
  return status && [
    h('div.column',
      shards(status),
      panel('engines', 'Engines', null, table([
        ['Shard', e => e.shard],
        ['Engine', e => e.node, 'strong clip'],
        ['Role', role],
        ['Epoch', e => e.epoch, 'number'],
        ['Sequence', e => count(e.seq), 'number'],
        ['Lag', e => count(e.lag), 'number'],
        ['State hash', e => e.state_hash || none, 'mono dim'],
      ], status.engines)),
      panel('gateways', 'Gateways', null, table([
        ['Gateway', g => g.node, 'strong clip'],
        ['Role', role],
        ['FIX address', g => g.address || none, 'dim'],
        ['Logged on', g => count(g.sessions.length), 'number'],
      ], status.gateways))),
    h('div.column', cutovers(stamp), panel('limits', 'Shared limits', finder.tools('Filter limits'), limitsTable(limits, l => l.name))),
  ];
}

const rotate = (label, subject, body) => control(label, {
  title: `Rotate ${subject}?`, verb: 'Rotate', primary: true, request: post('/rotate', body),
  text: 'The standby takes over once it has caught up and its state hash agrees. Members stay logged on.',
});

export function shards(status) {
  const several = status.shards.length > 1;
  return panel('shards', 'Shards', several && rotate('Rotate all', 'every shard in turn'), status.shards.map(shard => {
    const engines = status.engines.filter(e => e.shard === shard.shard);
    const active = engines.find(e => e.node === shard.active);
    const others = engines.filter(e => e !== active);
    const checked = shard.hashed_at && `Compared at ${clock(shard.hashed_at)} UTC, at command ${count(shard.hashed_seq)}`;
    const [text, tone] = { agree: ['Hashes agree', 'good'], differ: ['Hashes differ', 'bad'], unknown: ['Hashes not compared', 'dim'] }[shard.hashes];
    return h('div.shard', { key: shard.shard },
      h('header', h('strong', `Shard ${shard.shard}`), h('span.dim', `Epoch ${shard.epoch}`), h('span', { title: checked }, badge(text, tone)),
        rotate('Rotate', `shard ${shard.shard}`, { shard: shard.shard })),
      h('div.pair', active ? engine(active) : h('div.engine.bad', 'No active engine'),
        others.map(engine), others.length === 0 && h('div.engine.warn', 'No standby')));
  }));
}

const engine = e => h('div.engine', { class: `${roleTones[e.role]} ${e.role}` },
  h('div', h('strong', { title: e.node }, e.node), h('span', words(e.role))),
  h('div.dim', h('span', `Seq ${count(e.seq)}`), h('span', `Lag ${count(e.lag)}`)));

export function cutovers(when) {
  const all = live('/cutovers');
  return panel('cutovers', 'Cutovers', null, all && (all.length === 0 ? empty('None yet.') : table([
    ['Time', c => when(c.time), 'dim'],
    ['Shard', c => c.shard],
    ['Kind', c => h('span', { class: { failover: 'warn', start: 'dim' }[c.kind] }, words(c.kind))],
    ['Engine', c => (c.from ? `${c.from} → ${c.to}` : c.to), 'clip'],
    ['Gap', c => (c.kind === 'start' ? none : duration(c.gap_ms)), 'number strong'],
  ], all)));
}
