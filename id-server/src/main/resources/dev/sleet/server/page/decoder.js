// The box that decodes pasted IDs.

import { get } from './api.js';
import { byId, element, marked, show, table } from './dom.js';
import { count } from './words.js';

const TYPING_PAUSE_MILLIS = 300;

/** The text travels in the address, and the server takes a request line of 4,096 bytes. */
const LONGEST_QUERY = 4_000;

let latestRequest = 0;

export function startDecoder() {
  let typing;
  byId('pasted').addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(decode, TYPING_PAUSE_MILLIS);
  });
}

async function decode() {
  const request = ++latestRequest;
  const text = byId('pasted').value;
  const query = new URLSearchParams({ text }).toString();
  const result = query.length > LONGEST_QUERY
    ? note('This box takes about 100 IDs. For more, pass the text to sleet decode.', 'critical')
    : text.trim() && await get(`v1/decode?${query}`).then(found, (error) => note(error.message, 'critical'));
  if (request === latestRequest) show('decoded', result);
}

function found({ ids, problems, warnings }) {
  const hasRegions = ids[0]?.region != null;
  const headings = ['ID', 'Base 32', 'Time (UTC)', 'Source', 'Sequence', ...(hasRegions ? ['Region'] : [])];
  const rows = ids.map((id) => [
    element('code', {}, id.id),
    element('code', {}, id.base32),
    id.time.replace('T', ' ').replace('Z', ''),
    id.fromSegment ? 'the segment lane' : `worker ${id.worker}`,
    count(id.sequence),
    ...(hasRegions ? [String(id.region)] : []),
  ]);
  return [
    problems.map((text) => note(text, 'critical')),
    warnings.map((text) => note(text, 'warning')),
    rows.length > 0 && table('Decoded IDs', null, headings, rows),
  ];
}

const note = (text, level) => element('p', {}, marked(text, level));
