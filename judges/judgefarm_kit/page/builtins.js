// The files of this folder run as one script, before any of the page's own. They hold on to the
// built-ins that they use, since libraries such as zone.js replace those.

const { Map, Promise, Proxy, Reflect, Set, WeakMap } = globalThis;

/** Replaces methods by `around(callOriginal, self, args)`. */
function wrap(owner, names, around) {
  for (const name of names) {
    const original = owner?.[name];
    if (!original) continue;
    owner[name] = function (...args) {
      const call = (...given) => Reflect.apply(original, this, given.length ? given : args);
      return around(call, this, args);
    };
  }
}

/** Does the same for a property's `get` or `set`. */
function wrapProperty(owner, name, accessors) {
  const property = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (!property) return;
  for (const [kind, around] of Object.entries(accessors)) wrap(property, [kind], around);
  Object.defineProperty(owner, name, property);
}

/** Replaces a global class by one that constructs through `around(constructOriginal, args)`. */
function wrapClass(name, around, traps = {}) {
  const Original = globalThis[name];
  if (!Original) return;
  const construct = (_, args, subclass) =>
    around((...given) => Reflect.construct(Original, given.length ? given : args, subclass), args);
  globalThis[name] = Original.prototype.constructor = new Proxy(Original, { construct, ...traps });
}
