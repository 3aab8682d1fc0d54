// The strip of modes, and the list of events.

import { adviceList } from './advice.js';
import { element, quiet, show, status } from './dom.js';
import { ago, duration, sentence } from './words.js';

/** The strip spans the server's life up to this, so that a young server's first rollback is wide enough to see. */
const LONGEST_SPAN_MILLIS = 3_600_000;

/** In percent of the strip. A mode that lasted for milliseconds must still show. */
const LEAST_WIDTH = 0.3;

const LEVELS = { ALARM: 'critical', WARNING: 'warning', INFO: 'none' };

/** When each event happened by this browser's clock. It is worked out once, so that it does not flicker. */
let timesByKey = new Map();

export function showTimeline({ modes, events, advice }, silentMillis) {
  const span = Math.min(Math.max(modes.at(-1).ageMillis, 1), LONGEST_SPAN_MILLIS);
  show('modes', strip(modes, span), element('div', { class: 'axis' }, quiet(ago(span + silentMillis)), quiet(ago(silentMillis))));

  timesByKey = new Map(events.map((event) =>
    [keyOf(event), timesByKey.get(keyOf(event)) ?? new Date(Date.now() - silentMillis - event.ageMillis)]));
  show('events', events.map((event) => eventItem(event, advice[event.code])));
}

/** The modes come with the newest first, so each ends where the one before it in the list began. */
function strip(modes, span) {
  const periods = modes
    .map((mode, index) => ({ ...mode, endAge: modes[index - 1]?.ageMillis ?? 0 }))
    .filter((period) => period.endAge < span);
  const describe = (period) =>
    `${sentence(period.mode)} for ${duration(period.ageMillis - period.endAge)}, from ${ago(period.ageMillis)}`;
  const bars = periods
    .map((period) => ({ period, width: (100 * (Math.min(period.ageMillis, span) - period.endAge)) / span }))
    .sort((a, b) => b.width - a.width) // The thin ones are drawn last, on top.
    .map(({ period, width }) => {
      const drawnWidth = Math.max(width, LEAST_WIDTH);
      const left = 100 - (100 * period.endAge) / span - drawnWidth;
      return element('rect', { x: `${left}%`, width: `${drawnWidth}%`, height: '100%', 'data-mode': period.mode },
        element('title', {}, describe(period)));
    });
  return element('svg', { class: 'strip', role: 'img', 'aria-label': periods.map(describe).join('. ') }, bars);
}

function eventItem(event, advice) {
  const time = timesByKey.get(keyOf(event));
  return element('li', { 'data-key': keyOf(event) },
    element('details', {},
      element('summary', {},
        element('time', { class: 'quiet', title: time.toString() }, timeOfDay(time)),
        status(sentence(event.code), LEVELS[event.severity]),
        element('span', { class: 'gist quiet' }, event.message)),
      element('div', { class: 'more' },
        element('p', {}, element('code', {}, event.code), ' ', event.subject),
        adviceList(advice))));
}

/** The number alone would not do, as a restarted server counts from 1 again. */
const keyOf = (event) => `${event.number} ${event.message}`;

function timeOfDay(time) {
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString('en-GB', isToday ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' });
}
