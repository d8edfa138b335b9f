// Fields that take their value in steps: ranges, and dates or times that are a row of spin buttons.

/**
 * Moves a range to one step from a value, as a drag passes there, and returns the key for that step.
 * @param {HTMLInputElement} el
 * @param {string} text
 */
function moveRangeNear(el, text) {
  const wanted = Number(text);
  if (el.valueAsNumber === wanted || el.step === "any") return "";
  const [was, rises] = [el.value, el.valueAsNumber < wanted];
  el.valueAsNumber = wanted;
  el.stepUp(rises ? -1 : 1);
  const near = el.value;
  if (near !== was) el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  if (el.value !== near) return ""; // The page has its own idea of the steps, or has swapped two thumbs.
  return rises ? "ArrowUp" : "ArrowDown";
}

/**
 * The page may have given the key another meaning.
 * @param {HTMLInputElement} el
 * @param {string} text
 */
function finishRange(el, text) {
  if (el.valueAsNumber !== Number(text)) setWholeValue(el, text);
}

/** In the order of filling: a day may be too high for the month that is there. */
const segmentUnits = ["year", "month", "day", "hour", "minute", "second", "meridiem"];

/**
 * The parts by their units, or nothing unless el is such a field.
 * @param {Element} el
 */
function segmentsOf(el) {
  /** @type {Map<string, Element>} */
  const segments = new Map();
  const parts = el.childElementCount && !fitsCss(el, "html,body,form") ? [...el.querySelectorAll("[role=spinbutton],[data-type=dayPeriod]")] : [];
  for (const part of parts.length < 2 || parts.length > segmentUnits.length ? [] : parts) {
    const word = (part.getAttribute("data-type") ?? part.getAttribute("data-segment") ?? part.ariaLabel ?? "").toLowerCase().replace(/^(dayperiod|am\/pm)/, "meridiem");
    const unit = segmentUnits.find((name) => word.startsWith(name));
    if (!unit || segments.has(unit)) return undefined;
    segments.set(unit, part);
  }
  return segments.size ? segments : undefined;
}

/**
 * The value as ISO 8601 writes it, with `__` for a part that is empty.
 * @param {Map<string, Element>} segments
 */
function valueOfSegments(segments) {
  const numberOf = (/** @type {string} */ unit) => {
    const part = segments.get(unit);
    // Beside AM and PM, libraries differ in the number that they declare.
    const number = parseInt((unit === "hour" ? part?.textContent?.replace(/\D/g, "") : part?.ariaValueNow) ?? "");
    if (unit !== "hour" || !segments.has("meridiem")) return number;
    return (number % 12) + (/p/i.test(segments.get("meridiem")?.textContent ?? "") ? 12 : 0);
  };
  const write = (/** @type {string[]} */ units) => units.filter((unit) => segments.has(unit)).map(numberOf).map((n) => (Number.isNaN(n) ? "__" : String(n).padStart(2, "0")));
  return [write(["year", "month", "day"]).join("-"), write(["hour", "minute", "second"]).join(":")].filter(Boolean).join("T");
}

/**
 * What to type into each part, in order.
 * @param {Map<string, Element>} segments
 * @param {string} text
 * @returns {{segments?: {part: ElementInfo, text: string}[], obstacle?: Obstacle}}
 */
function planSegments(segments, text) {
  const iso = /^(?:(?<year>\d{4})-(?<month>0[1-9]|1[0-2])(?:-(?<day>\d\d))?)?[T ]?(?:(?<hour>[01]?\d|2[0-3]):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d))?)?$/;
  const given = iso.exec(text.trim())?.groups ?? {};
  if (given.hour && segments.has("meridiem")) Object.assign(given, { hour: String(Number(given.hour) % 12 || 12), meridiem: Number(given.hour) < 12 ? "A" : "P" });
  const dayExists = !given.day || new Date(Number(given.year), Number(given.month) - 1, Number(given.day)).getDate() === Number(given.day);
  if (dayExists && segmentUnits.every((unit) => segments.has(unit) === Boolean(given[unit]))) {
    return { segments: segmentUnits.filter((unit) => given[unit]).map((unit) => ({ part: elementInfo(/** @type {Element} */ (segments.get(unit))), text: given[unit] })) };
  }
  const example = [segments.has("year") && (segments.has("day") ? "2031-03-09" : "2031-03"), segments.has("hour") && (segments.has("second") ? "17:45:00" : "17:45")];
  return { obstacle: { why: `takes a value such as ${example.filter(Boolean).join("T")}`, final: true, hint: "the field is as it was; its parts can also be filled one by one" } };
}
