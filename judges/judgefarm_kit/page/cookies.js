// Cookies that a script sets expire in page time. `Clock` in clock.py tells how.

const MAX_AGE = /;\s*max-age\s*=\s*(-?\d+)\s*(?=;|$)/i;
const EXPIRES = /;\s*expires\s*=([^;]*)/i;
const LONGEST_COOKIE_MS = 400 * 86_400_000;

/** The expiry to put in the browser's jar, for one in page time. */
function shifted(time) {
  if (time <= now()) return 0;
  const expiry = Math.ceil(Math.min(time, now() + LONGEST_COOKIE_MS) / 1000) * 1000;
  signals.expiries.push(expiry);
  signals.needsKit = true;
  return expiry + config.cookieShift;
}

wrapProperty(Document.prototype, "cookie", {
  set(set, _, [value]) {
    const text = `${value}`, age = text.match(MAX_AGE)?.[1];
    const time = age ? now() + age * 1000 : Date.parse(text.match(EXPIRES)?.[1]);
    if (Number.isNaN(time)) return set();
    const rest = text.replace(MAX_AGE, "").replace(EXPIRES, "");
    return set(`${rest}; expires=${new Date(shifted(time)).toUTCString()}`);
  },
});

const cookieStores = window.CookieStore?.prototype;
wrap(cookieStores, ["set"], (call, _, [options]) => {
  const time = options?.maxAge == null ? options?.expires : now() + options.maxAge * 1000;
  return track(time == null ? call() : call({ ...options, maxAge: undefined, expires: shifted(+time) }));
});
wrap(cookieStores, ["get", "getAll"], async (call) => {
  const found = await track(call());
  for (const cookie of [found].flat()) if (cookie?.expires) cookie.expires -= config.cookieShift;
  return found;
});
wrap(cookieStores, ["delete"], tracked);
