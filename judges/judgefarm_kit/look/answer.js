// How a look begins and ends.

let pageTime = 0;
takeDatesFrom(() => pageTime);

/** JSON has no form for these; browser/worlds.py turns them back. */
function keepKind(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) return { $number: `${value}` };
  return this[key] instanceof Date && value ? { $date: this[key].getTime() } : value;
}

function answer(time, look) {
  pageTime = time;
  answers.clear();
  const encode = (value) => JSON.stringify(value ?? null, keepKind) ?? "null";
  const result = look();
  return result instanceof Promise ? result.then(encode) : encode(result);
}
