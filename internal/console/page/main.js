import { renew, signedIn, signOut } from './lib/api.js';
import { whoami } from './lib/control.js';
import { h, render } from './lib/dom.js';
import { failures, live, redrawNow, start, watch } from './lib/feeds.js';
import { clock } from './lib/format.js';
import { here, to } from './lib/route.js';
import { badge } from './lib/widgets.js';
import { cluster } from './views/cluster.js';
import { markets } from './views/markets.js';
import { messages } from './views/messages.js';
import { orders } from './views/orders.js';
import { overview } from './views/overview.js';
import { sessions } from './views/sessions.js';
import { followLink, signInPage, turnAway } from './views/signin.js';
import { stateBadge } from './views/trading.js';

const views = new Map(Object.entries({ overview, markets, sessions, cluster, messages, orders }));

function page() {
  if (!signedIn()) return signInPage();
  const pulse = watch(...whoami);
  if (pulse.failure?.status === 401) {
    turnAway(pulse.failure);
    return signInPage();
  }
  const { view, params } = here();
  const name = views.has(view) ? view : 'overview';
  const body = pulse.data && attempt(views.get(name), params);
  return [
    top(name, pulse),
    banner(pulse),
    h('main', { key: name, class: name + (pulse.failure ? ' stale' : '') }, body),
  ];
}

// A view that fails must not leave its last drawing up, looking live.
function attempt(view, params) {
  try {
    return view(params);
  } catch (error) {
    reportError(error);
    return h('p.failure', { role: 'alert' }, `This page cannot be shown: ${error.message}. Reload it, in case the venue has been upgraded.`);
  }
}

function top(current, { data: caller, failure }) {
  const [venue, market, alerts] = [live('/status')?.comp_id, live('/market'), live('/alerts') ?? []];
  document.title = [failure && 'Disconnected', venue, 'fixvenue'].filter(Boolean).join(' · ');
  const leave = () => {
    signOut();
    location.reload(); // so that nothing that was shown stays in memory
  };
  return h('header.top',
    h('div.brand', h('img', { src: 'icon.svg', alt: '' }), 'fixvenue', h('span.dim', venue)),
    h('nav', [...views.keys()].map(name =>
      h('a', { href: to(name), 'aria-current': name === current && 'page' }, name[0].toUpperCase() + name.slice(1)))),
    h('div.tools',
      !failure && alerts.length > 0 && h('a', { href: to('overview') }, badge(`Alerts: ${alerts.length}`, alerts[0].severity === 'critical' ? 'bad' : 'warn')),
      !failure && market && stateBadge(market.state, 'Market '),
      h('span.pulse', failure ? badge('Disconnected', 'bad') : caller ? badge('Live', 'info') : badge('Connecting', 'dim'))),
    h('time', clock(Date.now()), h('span.dim', ' UTC')),
    h('div.tools',
      caller && h('span.caller.dim', caller.role === 'operator' ? caller.name : `${caller.name} (read only)`),
      h('button.quiet', { onclick: leave }, 'Sign out')));
}

function banner({ failure, heard }) {
  const say = (title, text) => h('div.banner', { role: 'alert' }, h('strong', title), ' ', text);
  if (failure) {
    const since = heard ? `What is shown is from ${clock(heard)} UTC. ` : '';
    return say('Lost contact with the venue.', `${failure.status ? failure.message + '. ' : ''}${since}Trying again every second.`);
  }
  const [other] = failures().filter(f => f.status !== 404);
  return other && say('Some of this page is out of date:', other.message);
}

async function arrive() {
  await followLink();
  redrawNow();
}

await followLink();
start(() => render(document.getElementById('app'), page()));
addEventListener('hashchange', arrive);
setInterval(() => renew().catch(() => {}), 3600_000); // a failure shows as the next poll's
addEventListener('keydown', event => {
  const filter = document.querySelector('main input');
  if (event.key !== '/' || !filter || event.target.closest('input, select, dialog')) return;
  event.preventDefault();
  filter.focus();
});
