// Keeps the app's own files for use offline. Calls to the API pass it by.
const CACHE = "player-{{ version }}";
const ADDRESSES = [{% for address in addresses %}"{{ address|escapejs }}",{% endfor %}];

addEventListener("install", (event) => {
  const fresh = ADDRESSES.map((address) => new Request(address, { cache: "reload" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(fresh)));
});

// A new version waits until every tab of the old one is closed, so no session mixes the two.
addEventListener("activate", (event) => {
  const tidied = caches.keys().then((names) => Promise.all(names.map((name) => name === CACHE || caches.delete(name))));
  event.waitUntil(tidied.then(() => clients.claim()));
});

addEventListener("fetch", (event) => {
  if (!ADDRESSES.includes(new URL(event.request.url).pathname)) return;
  const kept = caches.match(event.request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  event.respondWith(kept.then((reply) => reply ?? fetch(event.request)));
});
