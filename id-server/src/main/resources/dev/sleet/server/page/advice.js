// Shows a section of the runbook.

import { element } from './dom.js';

const INLINE_MARKDOWN = /(`[^`]+`|\*\*.+?\*\*|\[[^\]]+\]\([^)]+\))/;

export function adviceList(advice) {
  return advice && element('dl', { class: 'advice' },
    part(advice.steps.length > 0 ? 'What it means' : 'From the runbook', [advice.meaning]),
    advice.steps.length > 0 && part('What to do', advice.steps));
}

function part(title, paragraphs) {
  return element('div', {}, element('dt', {}, title), paragraphs.map((text) => element('dd', {}, inline(text))));
}

/** split() puts the plain text at the even places, and what the pattern matched at the odd ones. */
function inline(markdown) {
  return markdown.split(INLINE_MARKDOWN).map((piece, place) => (place % 2 === 0 ? piece : markup(piece)));
}

function markup(piece) {
  if (piece.startsWith('`')) return element('code', {}, piece.slice(1, -1));
  if (piece.startsWith('**')) return element('strong', {}, inline(piece.slice(2, -2)));
  const [text, target] = piece.slice(1, -1).split('](');
  // The server has the runbook, but none of the other pages of the manual.
  return target.startsWith('#')
    ? element('a', { href: 'runbook.md' }, inline(text))
    : [inline(text), ` (docs/${target.split('#')[0]})`];
}
