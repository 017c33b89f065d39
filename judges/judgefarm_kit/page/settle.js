// Moves a document or a worker through page time, one timer or animation at a time.

const MOST_HOPS = 100;
const MOST_WAITS = 5000;
const MOST_FRAMES = 8;
const LONGEST_PAUSE_MS = 100;

/** Waits until there is nothing left to do at this instant. */
async function drain() {
  // A page may post to itself or start work for ever, so the turns are counted.
  for (let hops = 0, waits = 0, quiet = 0; quiet < 2 && hops < MOST_HOPS && waits < MOST_WAITS; ) {
    const posted = signals.posted;
    const waited = work.size > 0;
    if (waited) waits++;
    else hops++;
    if (!quiet) pingWorkers();
    for (const each of [...work]) await each;
    for (let pause = 2; isLoading() && !signals.leaving; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      await new Promise((go) => real.setTimeout(go, pause));
    }
    await hop();
    quiet = waited || work.size > 0 || signals.posted !== posted ? 0 : quiet + 1;
  }
  reads = nesting = 0;
}

const nextDue = () => Math.max(now(), Math.min(firstTimer()?.due ?? Infinity, now() + untilAnimationEnds()));

/** Returns whether an animation has ended. */
function moveTo(time) {
  const step = Math.max(0, time - now());
  elapsed += step;
  return moveAnimations(step);
}

/** Moves on to a time, or to the first timer before it, and runs nothing. */
function catchUp(time) {
  if (runsScripts() && moveTo(Math.min(time, nextDue()))) signals.changed = true;
}

/**
 * Runs until page time `until`, or until the kit has to act: a request awaits its answer, or
 * documents come or go. `held` requests may stay open; `answered` ones are waited for.
 * `parts` are what the server has sent on open connections.
 */
async function run({ until, held, answered, parts, blocked, paint, acted }) {
  if (!runsScripts()) return null;
  const [framesBefore, postedBefore] = [frameCount(), signals.posted];
  const isInterrupted = () => signals.leaving || signals.needsKit || frameCount() !== framesBefore;
  const hasRequests = () => !blocked && [...requests.keys()].some((id) => !held.includes(id));
  let frames = 0;

  signals.changed ||= acted;
  awaitOthersLocks();
  for (const id of answered) await requests.get(id)?.done;
  for (const part of parts.filter(({ id }) => streams.has(id))) {
    streams.get(part.id)?.(part);
    await drain();
  }
  await drain();
  while (!isInterrupted() && !hasRequests()) {
    const due = nextDue();
    const isLast = due > until;
    if (paint && signals.changed && frames < MOST_FRAMES + (isLast ? 2 : 0)) {
      // Scroll, resize, observer and animation events are delivered only in a real frame.
      signals.changed = false;
      frames++;
      await frame();
    } else if (isLast) {
      moveTo(until);
      break;
    } else {
      if (moveTo(due)) signals.changed = true;
      const timer = firstTimer();
      if (timer?.due <= now()) fire(timer);
    }
    await drain();
  }

  for (const request of requests.values()) request.reported = true;
  const due = nextDue();
  const state = {
    now: now(),
    due: due === Infinity ? null : due,
    is_interrupted: isInterrupted(),
    has_posted: signals.posted !== postedBefore,
    requests: [...requests.keys()],
    dropped: droppedRequests.splice(0),
    kept: [...keptRequests],
    streams: [...streams.keys()],
    outbox: outbox.splice(0),
    expiries: signals.expiries.splice(0),
    downloads: signals.downloads,
    added_at: signals.addedAt,
  };
  signals.leaving = signals.needsKit = false;
  signals.downloads = 0;
  return state;
}
