// Builds and updates the page's elements. Data only ever becomes text nodes and attribute values, never markup.

const SVG_TAGS = new Set(['svg', 'rect', 'title']);

export const byId = (id) => document.getElementById(id);

/** Returns a new element. Children may be nested in arrays, and those that are null or false are left out. */
export function element(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

/** Gives the element with this ID new contents. What has not changed stays, and so do focus, selection and scrolling. */
export function show(id, ...children) {
  updateChildren(byId(id), element('div', {}, children));
}

function updateChildren(parent, wanted) {
  const wantedChildren = [...wanted.childNodes];
  wantedChildren.forEach((child, index) => {
    const present = parent.childNodes[index];
    if (present?.nodeName === child.nodeName && present.dataset?.key === child.dataset?.key) {
      update(present, child);
    } else if (present && child.dataset?.key === undefined) {
      present.replaceWith(child);
    } else {
      parent.insertBefore(child, present ?? null);
    }
  });
  [...parent.childNodes].slice(wantedChildren.length).forEach((extra) => extra.remove());
}

function update(present, wanted) {
  if (present.nodeType === Node.TEXT_NODE) {
    if (present.data !== wanted.data) present.data = wanted.data;
    return;
  }
  for (const name of present.getAttributeNames()) {
    // Whether a section is open is the reader's choice.
    if (name !== 'open' && !wanted.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  }
  updateChildren(present, wanted);
}

/** Dims figures that are not up to date. */
export const dim = (id, isOld) => byId(id).classList.toggle('old', Boolean(isOld));

export const quiet = (...text) => element('span', { class: 'quiet' }, text);
export const empty = (...text) => element('p', { class: 'empty' }, text);
export const tag = (text, level = 'none') => element('span', { class: 'tag', 'data-level': level }, text);
export const status = (text, level) => element('span', { class: 'status', 'data-level': level }, text);

/** Returns the text, in the colour of its level if it has one. */
export const marked = (text, level) => (level ? element('span', { class: 'marked', 'data-level': level }, text) : text);

/** Returns a list of [name, value] pairs. */
export function facts(pairs) {
  const rows = pairs.filter(Boolean).map(([name, value]) =>
    element('div', {}, element('dt', {}, name), element('dd', {}, value)));
  return element('dl', { class: 'facts' }, rows);
}

/** Returns a table that scrolls by itself, by keyboard too. */
export function table(label, caption, headings, rows) {
  const cells = (row) => row.map((cell, column) => element('td', { 'data-label': headings[column] }, cell));
  return element('div', { class: 'scroller', tabindex: 0, role: 'group', 'aria-label': label },
    element('table', {},
      caption && element('caption', {}, caption),
      element('thead', {}, element('tr', {}, headings.map((heading) => element('th', { scope: 'col' }, heading)))),
      element('tbody', {}, rows.map((row) => element('tr', {}, cells(row))))));
}
