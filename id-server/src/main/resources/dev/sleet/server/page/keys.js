// The table of keys, with its search and its pages.

import { get, repeat } from './api.js';
import { byId, empty, marked, quiet, show, table, tag } from './dom.js';
import { NOTHING, count, duration, roughCount } from './words.js';

const REFRESH_MILLIS = 3_000;
const TYPING_PAUSE_MILLIS = 250;

/** The alert rules call a key low from here on. */
const LOW_BUFFER_MILLIS = 60_000;

/** For each page before this one, the name of its last key. */
let earlierPages = [];
let nextAfter = null;
let latestRequest = 0;

export function startKeys() {
  let typing;
  byId('search').addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(turnTo, TYPING_PAUSE_MILLIS, []);
  });
  byId('previous').addEventListener('click', () => earlierPages.length > 0 && turnTo(earlierPages.slice(0, -1)));
  byId('next').addEventListener('click', () => nextAfter != null && turnTo([...earlierPages, nextAfter]));
  repeat(REFRESH_MILLIS, load);
}

function turnTo(pages) {
  earlierPages = pages;
  nextAfter = null;
  load();
}

async function load() {
  const request = ++latestRequest;
  const search = byId('search').value.trim();
  const query = new URLSearchParams({ search, after: earlierPages.at(-1) ?? '' });
  try {
    const page = await get(`v1/keys?${query}`);
    if (request === latestRequest) showPage(page, search);
  } catch (error) {
    if (request === latestRequest) show('keys-note', marked(`This list is out of date. ${error.message}`, 'warning'));
  }
}

function showPage(page, search) {
  nextAfter = page.nextAfter;
  show('keys', page.keys.length > 0
    ? table('Keys', null, ['Key', 'IDs a second', 'Buffered', 'Lasts', 'Counter', 'Headroom'], page.keys.map(row))
    : empty(search ? `No key contains “${search}”.` : 'There are no keys yet. Create one with: sleet key create order'));
  show('keys-note', page.databaseError
    ? marked('The database cannot be read, so these are only the keys in this server’s memory.', 'warning')
    : page.keys.length > 0 && 'Rates and buffers are this server’s. Headroom is what is left below the key’s maximum.');
  byId('pager').hidden = earlierPages.length === 0 && nextAfter == null;
  // Not "disabled", which would take the keyboard's focus away at the last page.
  byId('previous').ariaDisabled = earlierPages.length === 0;
  byId('next').ariaDisabled = nextAfter == null;
  show('page-number', `Page ${earlierPages.length + 1}`);
}

function row(key) {
  const name = [key.name, key.nearlyUsedUp && tag('nearly used up', 'warning')];
  const stored = key.next == null ? [NOTHING, NOTHING] : [count(key.next), roughCount(key.headroom)];
  if (key.idsBuffered == null) return [name, NOTHING, NOTHING, quiet('not in use here'), ...stored];
  return [name, roughCount(key.idsPerSecond), count(key.idsBuffered), lasts(key), ...stored];
}

function lasts({ idsBuffered, idsPerSecond }) {
  if (idsBuffered === 0) return marked('empty', 'critical');
  const millis = (1_000 * idsBuffered) / idsPerSecond;
  return millis > 30 * 86_400_000 ? quiet('idle') : marked(duration(millis), millis < LOW_BUFFER_MILLIS && 'warning');
}
