// What a worker has in place of document.js and animations.js.

const postToOwner = globalThis.postMessage?.bind(globalThis);

addEventListener(
  "message",
  (event) => {
    if (event.data !== config.ping) return void signals.posted++;
    event.stopImmediatePropagation();
    drain().then(() => postToOwner(config.ping));
  },
  true,
);
wrap(globalThis, ["postMessage"], posting);
wrap(globalThis, ["close"], (call) => (postToOwner?.(CLOSING), call()));

const runsScripts = () => true;
const frameCount = () => 0;
const isLoading = () => false;
const frame = () => {};
const expectScroll = () => {};
const untilAnimationEnds = () => Infinity;
const moveAnimations = () => false;
