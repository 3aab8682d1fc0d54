// Checks the recipe, which RecipesTest saves as sleet.mjs, against the server at the given address.
import assert from 'node:assert/strict';
import { idBuffer } from './sleet.mjs';

const [address, token] = process.argv.slice(2);
const realFetch = fetch;
let requests = 0;
let down = false;
let now = 0;
performance.now = () => now;
globalThis.fetch = (...request) => {
  requests++;
  return down ? Promise.reject(new Error('down')) : realFetch(...request);
};

const nextId = idBuffer(address, token);
const ids = await Promise.all(Array.from({ length: 2500 }, nextId));
assert.equal(new Set(ids).size, 2500);
assert.ok(ids.every((id, i) => typeof id === 'string' && (i === 0 || BigInt(id) > BigInt(ids[i - 1]))));
assert.equal(requests, 3, 'waiting calls share a request');

now += 10_000;
const fresh = await nextId();
assert.equal(requests, 4, 'old IDs are replaced');

now += 10_000;
down = true;
for (let i = 1; i < 1000; i++) {
  assert.ok(BigInt(await nextId()) > BigInt(fresh), 'in an outage, old IDs serve');
}
assert.equal(requests, 5);
await assert.rejects(nextId, /down/);

down = false;
assert.ok(BigInt(await nextId()) > BigInt(fresh));
await assert.rejects(idBuffer(address, 'not-the-right-token'), /401/);
console.log('passed');
