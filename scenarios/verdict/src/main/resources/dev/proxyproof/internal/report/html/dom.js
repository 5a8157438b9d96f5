// The only way in which this page makes elements. Text always becomes a text node.

const SVG = 'http://www.w3.org/2000/svg';

const ICONS = {
  pass: 'M3.5 8.5l3 3 6-7',
  fail: 'M4 4l8 8M12 4l-8 8',
  waiting: 'M8 3.5v5l3 2',
  reproduced: 'M4.5 13.5v-11M4.5 3h7.5l-2 3 2 3h-7.5',
};

/** Spells out control and invisible characters, which could hide or reorder a client's text. */
function printable(text) {
  return String(text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.codePointAt(0);
    const hex = code.toString(16);
    return code < 0x100 ? `\\x${hex.padStart(2, '0')}` : `\\u${hex.padStart(4, '0')}`;
  });
}

/** Lists are flattened, absent or false children are left out, and text becomes a node. */
function nodesOf(children) {
  const present = children.flat(Infinity).filter((child) => child != null && child !== false);
  return present.map((child) => (child instanceof Node ? child : new Text(printable(child))));
}

/**
 * Makes an element's children look like these. The nodes that it has are kept wherever they fit,
 * so that the reader's selection, focus and half-made click survive a redraw.
 */
function fill(node, ...children) {
  const spare = Map.groupBy(node.childNodes, kindOf);
  const wanted = nodesOf(children).map((child) => {
    const old = spare.get(kindOf(child))?.shift();
    return old ? patch(old, child) : child;
  });
  spare.forEach((unused) => unused.forEach((child) => child.remove()));
  let next = node.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else node.insertBefore(child, next);
  }
  return node;
}

function kindOf(node) {
  return `${node.nodeName} ${node.id} ${node.dataset?.key ?? node.classList?.[0]}`;
}

function patch(old, fresh) {
  if (old instanceof Text) return patchText(old, fresh.data);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether details are open is the reader's choice.
    if (name === 'open' || value === old.getAttribute(name)) continue;
    if (name === 'style') old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  listen(old, fresh.listeners);
  // An element with a draw listener makes its own children, once it has a size.
  return old.listeners.draw ? old : fill(old, [...fresh.childNodes]);
}

/** Changes only the end that differs, such as a count, which keeps a selection before it. */
function patchText(node, text) {
  let same = 0;
  while (same < text.length && node.data[same] === text[same]) same++;
  if (node.data !== text) node.replaceData(same, node.length, text.slice(same));
  return node;
}

function dispatch(event) {
  this.listeners[event.type]?.(event);
}

function listen(node, listeners) {
  node.listeners = listeners;
  Object.keys(listeners).forEach((type) => node.addEventListener(type, dispatch));
}

function build(node, classes, children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const listeners = {};
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      listeners[name] = value;
    } else if (name === 'style') {
      Object.assign(node.style, value);
    } else if (value != null) {
      node.setAttribute(name, printable(value));
    }
  }
  listen(node, listeners);
  node.append(...nodesOf(children));
  return node;
}

/** el('p.muted', {title: 'attributes and listeners are optional'}, 'text', otherElement) */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElement(tag), classes, children);
}

function svg(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElementNS(SVG, tag), classes, children);
}

function icon(name) {
  const attributes = { viewBox: '0 0 16 16', 'aria-hidden': true };
  return svg('svg.icon', attributes, svg('path', { d: ICONS[name] }));
}

function section(id, title, note, ...children) {
  const heading = el('h2', { id: `${id}-title` }, title);
  const header = el('header', heading, note && el('div.muted', note));
  return el('section', { id, 'aria-labelledby': heading.id }, header, children);
}

/** A description list of the pairs that have a value. */
function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== '');
  return el('dl', known.map(([name, value]) => [el('dt', { 'data-key': name }, name), el('dd', { 'data-key': name }, value)]));
}

const NUMBERS = new Intl.NumberFormat('en-US');

function number(value) {
  return NUMBERS.format(value);
}

function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

function duration(millis) {
  const units = [['d', 86_400_000], ['h', 3_600_000], ['min', 60_000], ['s', 1000]];
  const [unit, size] = units.find(([name, each]) => millis >= each * (name === 's' ? 1 : 2)) ?? [];
  return unit ? `${Number((millis / size).toFixed(2))} ${unit}` : `${Math.round(millis)} ms`;
}

