import { at } from '../lib/api.js';
import { changes, control, post } from '../lib/control.js';
import { badge } from '../lib/widgets.js';

const states = {
  open: { name: 'Open', tone: 'good', label: 'Resume', text: 'New orders will be taken and matched again.' },
  cancel_only: { name: 'Cancel only', tone: 'warn', label: 'Cancel only', text: 'Members will be able to cancel their orders, but not to place new ones.' },
  halted: { name: 'Halted', tone: 'bad', label: 'Halt', text: 'Nothing will trade until you resume. Resting orders stay in the book.' },
  closed: { name: 'Closed', tone: 'dim' },
};

export const stateBadge = (state, prefix) => badge(prefix ? prefix + states[state].name.toLowerCase() : states[state].name, states[state].tone);

// stateControls are for an instrument, or with no symbol for the venue.
export const stateControls = (current, symbol) =>
  ['open', 'cancel_only', 'halted'].map(state => {
    const { label, text } = states[state];
    const subject = symbol ?? 'the whole venue';
    return state !== current && control(symbol ? label : { open: 'Resume all', cancel_only: 'All to cancel only', halted: 'Halt all' }[state], {
      title: state === 'cancel_only' ? `Take only cancels in ${subject}?` : `${label} ${subject}?`,
      text, danger: state === 'halted', primary: state === 'open', request: post(symbol ? at`/instruments/${symbol}/state` : '/market/state', { state }),
    });
  });

const ruleFields = i => [
  { name: 'tick', label: 'Tick', value: i.tick, required: true, placeholder: '0.01' },
  { name: 'lot', label: 'Lot', value: i.lot, required: true, placeholder: '1' },
  { name: 'collar', label: 'Price collar', value: i.collar, placeholder: 'None, or such as 5%' },
  { name: 'reference_price', label: 'Reference price', value: i.reference_price, placeholder: 'None' },
  { name: 'max_quantity', label: 'Largest quantity', value: i.max_quantity, placeholder: 'No limit' },
  { name: 'max_value', label: 'Largest value', value: i.max_value, placeholder: 'No limit' },
  { name: 'move', label: 'Halt on a move of', value: i.auto_halt?.move, placeholder: 'Never, or such as 10%' },
  { name: 'within', label: 'Within', value: i.auto_halt?.within, placeholder: 'Such as 5m' },
  { name: 'for', label: 'Halt for', value: i.auto_halt?.for, placeholder: 'Until resumed' },
];

// The venue changes the keys under auto_halt one by one, so one that is cleared has to be sent, as ''.
function terms(fields, values) {
  const terms = {};
  for (const [name, value] of Object.entries(changes(fields, values))) {
    if (['move', 'within', 'for'].includes(name)) terms.auto_halt = { ...terms.auto_halt, [name]: value };
    else terms[name] = value;
  }
  return { terms, reason: values.reason };
}

export function addInstrument() {
  const fields = [{ name: 'symbol', label: 'Symbol', required: true }, ...ruleFields({})];
  return control('Add instrument', {
    title: 'Add an instrument', text: 'A symbol cannot be removed once it is listed.', fields,
    request: values => ['POST', '/instruments', terms(fields, values)],
  });
}

export function editInstrument(instrument) {
  const fields = ruleFields(instrument);
  return control('Edit', {
    title: `Change ${instrument.symbol}`, verb: 'Save', fields,
    request: values => ['PATCH', at`/instruments/${instrument.symbol}`, terms(fields, values)],
  });
}

export const bust = (trade, description) => control('Bust', {
  title: `Bust trade ${trade.trade_id}?`, text: `${description}. Both sides will be told that it is canceled. This cannot be undone.`,
  danger: true, request: post(at`/trades/${trade.trade_id}/bust`),
});

export const bustByID = () => control('Bust by ID', {
  title: 'Bust a trade?', text: 'Both sides will be told that it is canceled. This cannot be undone.', verb: 'Bust', danger: true,
  fields: [{ name: 'id', label: 'Trade ID', required: true, pattern: '[0-9]+', wide: true }],
  request: ({ id, reason }) => ['POST', at`/trades/${id}/bust`, { reason }],
});
