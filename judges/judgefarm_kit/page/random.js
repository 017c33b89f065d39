// Seeded randomness. Each load of a document, and each worker, has a stream of its own.

/** Chris Doty-Humphrey's SFC32, started from a text. It gives 32 bits at a time. */
function generator(seed) {
  let [a, b, c, counter] = [0, 0, 0, 1];
  const next = () => {
    const result = (a + b + counter++) | 0;
    [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + result) | 0];
    return result >>> 0;
  };
  for (const character of seed.padEnd(seed.length + 16)) {
    b ^= character.codePointAt(0);
    next();
  }
  return next;
}

// The address of a blob is itself random.
const address = loadCount ? location.href : "";
const ownPart = loadCount ?? creator()?.Math.random();
const nextBits = generator(`${config.seed} ${address} ${timeOrigin} ${ownPart}`);

Math.random = () => (nextBits() * 2 ** 21 + (nextBits() >>> 11)) / 2 ** 53;

wrap(Crypto.prototype, ["getRandomValues"], (call) => {
  const array = call();
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  for (let index = 0; index < bytes.length; index++) bytes[index] = nextBits();
  return array;
});

wrap(Crypto.prototype, ["randomUUID"], () =>
  "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit) =>
    (digit === "x" ? nextBits() % 16 : 8 + (nextBits() % 4)).toString(16),
  ),
);
