// Every way of asking for the date. The isolated world runs this too, for a judge's `read`.

function takeDatesFrom(now) {
  const RealDate = Date;
  RealDate.now = () => now();
  wrapClass("Date", (construct, args) => (args.length ? construct() : construct(now())), {
    apply: () => String(new RealDate(now())),
  });
  wrapClass("File", (construct, [parts, name, options]) =>
    construct(parts, name, { type: options?.type, lastModified: options?.lastModified ?? now() }),
  );

  const orNow = (date) => (date === undefined ? now() : date);
  const formats = Intl.DateTimeFormat.prototype;
  wrap(formats, ["formatToParts"], (call, _, [date]) => call(orNow(date)));
  wrapProperty(formats, "format", { get: (get) => (date) => get()(orNow(date)) });

  const { Now, Instant } = globalThis.Temporal ?? {};
  if (!Now) return;
  const instant = () => Instant.fromEpochMilliseconds(now());
  const zoned = (zone = Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (zone) => zoned(zone).toPlainDateTime(),
    plainDateISO: (zone) => zoned(zone).toPlainDate(),
    plainTimeISO: (zone) => zoned(zone).toPlainTime(),
  });
}
