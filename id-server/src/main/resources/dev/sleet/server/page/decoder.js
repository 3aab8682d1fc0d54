// The box that decodes a pasted ID.

import { get } from './api.js';
import { byId, element, facts, marked, show } from './dom.js';
import { count } from './words.js';

const TYPING_PAUSE_MILLIS = 300;

let latestRequest = 0;

export function startDecoder() {
  let typing;
  byId('pasted').addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(decode, TYPING_PAUSE_MILLIS);
  });
  byId('decode').addEventListener('submit', (event) => {
    event.preventDefault();
    decode();
  });
}

async function decode() {
  const request = ++latestRequest;
  const text = byId('pasted').value.trim();
  const result = text && await get(`v1/ids/${encodeURIComponent(text)}`).then(parts, (error) => warning(error.message));
  if (request === latestRequest) show('decoded', result);
}

function parts(id) {
  return [
    facts([
      ['Time (UTC)', id.time.replace('T', ' ').replace('Z', '')],
      ['Source', id.fromSegment ? 'the segment lane' : `worker ${id.worker}`],
      id.region != null && ['Region', String(id.region)],
      ['Sequence', count(id.sequence)],
      ['Decimal', element('code', {}, id.id)],
      ['Base 32', element('code', {}, id.base32)],
    ]),
    id.warning && warning(id.warning),
  ];
}

const warning = (text) => element('p', {}, marked(text, 'warning'));
