// Views describe the page with h, and render changes only what differs, so that focus, selection and scrolling
// outlive an update. A string is only ever a text node or an attribute's value.

// h takes a name such as 'td.number.dim', properties if there are any, and children.
export function h(name, ...rest) {
  const props = rest[0]?.constructor === Object && !rest[0].tag ? rest.shift() : {};
  const [tag, ...classes] = name.split('.');
  return { tag, props: { ...props, class: [...classes, props.class].filter(Boolean).join(' ') || null }, children: rest };
}

const drawn = new WeakMap();
const svgTags = new Set(['svg', 'path']);

export function render(parent, ...children) {
  const wanted = identify(children);
  const existing = new Map();
  for (const node of [...parent.childNodes]) {
    const id = drawn.get(node)?.id;
    if (wanted.has(id)) existing.set(id, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [id, child] of wanted) {
    const node = existing.get(id) ?? create(child);
    update(node, child);
    drawn.set(node, { id, props: child.props });
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

// A child with no key is known by its place. A gap keeps its place too, so that what follows it is not rebuilt.
function identify(children, path = '', found = new Map()) {
  children.forEach((child, i) => {
    if (Array.isArray(child)) identify(child, `${path}${i}.`, found);
    else if (child || child === 0) found.set(`${path}${child.tag}:${child.props?.key === undefined ? i : '=' + child.props.key}`, child);
  });
  return found;
}

function create({ tag }) {
  if (!tag) return document.createTextNode('');
  return svgTags.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = drawn.get(node)?.props ?? {};
  for (const name of Object.keys({ ...before, ...child.props })) {
    const value = child.props[name];
    if (name === 'key' || value === before[name]) continue;
    if (name.startsWith('on')) node[name] = value;
    else if (name === 'style') Object.entries(value ?? {}).forEach(([key, part]) => node.style.setProperty(key, part));
    else if (value === false || value == null) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? '' : value);
    if (name === 'value' && child.tag === 'input') node.value = value ?? '';
  }
  render(node, ...child.children);
}
