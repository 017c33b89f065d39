// The document's timeline stands still (see browser/tab.py), and animations move only here.

const SVG_ANIMATIONS = "animate, animateMotion, animateTransform, set";

const animations = () =>
  [document, ...shadowRoots]
    .flatMap((root) => root.getAnimations())
    .filter((each) => each.playState === "running" && each.timeline instanceof DocumentTimeline)
    .filter((each) => each.playbackRate !== 0);

function timeLeft({ currentTime, playbackRate, effect }) {
  const goal = playbackRate > 0 ? (effect?.getComputedTiming().endTime ?? 0) : 0;
  return Math.max(0, Math.ceil((goal - currentTime) / playbackRate));
}

const untilAnimationEnds = () => Math.min(...animations().map(timeLeft));

/** Returns whether one has ended. */
function moveAnimations(step) {
  let hasEnded = false;
  for (const animation of animations()) {
    if (timeLeft(animation) <= step) {
      animation.finish();
      hasEnded = true;
    } else animation.currentTime += step * animation.playbackRate;
  }
  const pictures = [...document.querySelectorAll(SVG_ANIMATIONS)].map((each) => each.ownerSVGElement);
  for (const picture of new Set(pictures)) picture?.setCurrentTime(picture.getCurrentTime() + step / 1000);
  return hasEnded;
}

// To the page, the timeline shows page time.
const getTimelineTime = Object.getOwnPropertyDescriptor(AnimationTimeline.prototype, "currentTime").get;
const leadOver = (timeline) =>
  timeline instanceof DocumentTimeline ? elapsed - Reflect.apply(getTimelineTime, timeline, []) : 0;
const moved = (time, by) => (typeof time === "number" ? time + by : time);

wrapProperty(AnimationTimeline.prototype, "currentTime", {
  get: (get, timeline) => (timeline instanceof DocumentTimeline ? elapsed : get()),
});
wrapProperty(Animation.prototype, "startTime", {
  get: (get, { timeline }) => moved(get(), leadOver(timeline)),
  set: (set, { timeline }, [time]) => set(moved(time, -leadOver(timeline))),
});
