"""The colours of a whole page, measured from its computed styles."""

from dataclasses import dataclass

from judgefarm_kit import User

Rgb = list[float]

LEAST_CONTRAST = 4.5
# The relative luminance of a middle grey, #898989.
LIGHTEST_DARK = 0.25

MEASURE = r"""body => {
  const FIELD = "input:not([type=checkbox], [type=radio]), select, textarea";
  const ACCENT = "button, a, [role=switch], [role=status], [role=alert], [role=tooltip]";
  const LARGEST_ACCENT_AREA = 48 * 48;
  const COLOUR = /(rgba?|hsla?|hwb|(ok)?lab|(ok)?lch|color)\([^()]*\)/g;
  const CLEAR = [0, 0, 0, 0];

  // Painting a pixel turns any CSS colour into sRGB. Channels are premultiplied, from 0 to 1.
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const parsed = new Map();
  function parse(colour) {
    if (!parsed.has(colour)) {
      pixel.clearRect(0, 0, 1, 1);
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
      const [r, g, b, a] = [...pixel.getImageData(0, 0, 1, 1).data].map((c) => c / 255);
      parsed.set(colour, [r * a, g * a, b * a, a]);
    }
    return parsed.get(colour);
  }
  const over = (top, bottom) => top.map((c, i) => c + bottom[i] * (1 - top[3]));
  const faded = (colour, opacity) => colour.map((c) => c * opacity);

  // Each stop of a gradient counts, unless it only draws something small, such as an arrow.
  function backgrounds(style) {
    const fills = /^(auto|cover|100%)/.test(style.backgroundSize);
    const stops = (fills && style.backgroundImage.match(COLOUR)) || ["transparent"];
    return stops.map((stop) => over(parse(stop), parse(style.backgroundColor)));
  }

  function hasDarkScheme(element) {
    const own = getComputedStyle(element).colorScheme;
    const meta = document.querySelector("meta[name=color-scheme]")?.content ?? "";
    const scheme = own === "normal" ? meta : own;
    // Offered both, the browser takes the system's, which is light.
    return scheme.includes("dark") && !scheme.includes("light");
  }
  const canvas = parse(hasDarkScheme(document.documentElement) ? "#121212" : "white");

  /** Each pair of ink and ground that reaches the eye, through the element's ancestors. */
  function seen(element, ink) {
    let pairs = [[ink, CLEAR]];
    for (let node = element; node; node = node.parentElement) {
      const style = getComputedStyle(node);
      pairs = backgrounds(style).flatMap((behind) =>
        pairs.map((pair) => pair.map((colour) => faded(over(colour, behind), style.opacity))),
      );
    }
    return pairs.map((pair) => pair.map((colour) => over(colour, canvas).slice(0, 3)));
  }

  function writing(element, style) {
    if (!element.matches(FIELD)) {
      const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
      return [own.map((node) => node.data).join("").trim(), parse(style.color)];
    }
    if (element.value) return [element.value, parse(style.color)];
    const hint = getComputedStyle(element, "::placeholder");
    return [element.placeholder ?? "", faded(parse(hint.color), hint.opacity)];
  }

  const page = { texts: [], surfaces: [], lightScheme: [] };
  for (const element of [body, ...body.querySelectorAll("*")]) {
    const { width, height } = element.getBoundingClientRect();
    const visible = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!visible || width <= 1 || height <= 1) continue;
    const style = getComputedStyle(element);
    const name = `<${element.localName}> ${element.textContent.trim().slice(0, 20)}`;

    const [text, ink] = writing(element, style);
    if (/[\p{L}\p{N}]/u.test(text) && !element.closest(":disabled, [aria-disabled=true]")) {
      for (const pair of seen(element, ink)) page.texts.push([text.slice(0, 30), ...pair]);
    }
    const painted = backgrounds(style).some((colour) => colour[3] > 0);
    const accent = width * height <= LARGEST_ACCENT_AREA || element.closest(ACCENT);
    if (element === body || (painted && (element.matches(FIELD) || !accent))) {
      for (const [, ground] of seen(element, CLEAR)) page.surfaces.push([name, ground]);
    }
    const native = element.matches("input, select, textarea") || /auto|scroll/.test(style.overflow);
    if (native && !hasDarkScheme(element)) page.lightScheme.push(name);
  }
  return page;
}"""


@dataclass(frozen=True)
class Colours:
    """Each list names elements or quotes texts, for a failure's message."""

    light_surfaces: list[str]
    dark_surfaces: list[str]
    faint_texts: list[str]
    drawn_light_by_browser: list[str]


def luminance(colour: Rgb) -> float:
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * r + 0.7152 * g + 0.0722 * b)


def contrast(ink: Rgb, ground: Rgb) -> float:
    """Returns the ratio to one decimal, since the channels were rounded to 8 bits."""
    darker, lighter = sorted((luminance(ink), luminance(ground)))
    return round((lighter + 0.05) / (darker + 0.05), 1)


def colours(user: User) -> Colours:
    page = user.element("body").read(MEASURE)
    surfaces = [(name, luminance(ground) > LIGHTEST_DARK) for name, ground in page["surfaces"]]
    texts = [(text, contrast(ink, ground)) for text, ink, ground in page["texts"]]
    return Colours(
        light_surfaces=sorted({name for name, light in surfaces if light}),
        dark_surfaces=sorted({name for name, light in surfaces if not light}),
        faint_texts=sorted(
            {f"{text} ({ratio}:1)" for text, ratio in texts if ratio < LEAST_CONTRAST}
        ),
        drawn_light_by_browser=sorted(set(page["lightScheme"])),
    )
