import { computed, reactive, ref, watch } from "vue";
import { ApiError } from "../api/client";
import type { Booking, Slot } from "../api/types";
import { useTimeFormat } from "../composables/useTimeFormat";
import { isDay } from "../lib/days";
import { isSameSlot } from "../lib/spans";
import { dayAt } from "../lib/zones";
import { createBooking, updateBooking } from "../stores/bookings";
import { roomById, zone } from "../stores/session";
import { changesBetween, fieldsOf, onDay } from "./draft";
import { validate } from "./validate";

export function useBookingForm(initial: Slot, booking?: Booking) {
  const { openingHours } = useTimeFormat();
  const original = fieldsOf(initial);
  const draft = reactive(fieldsOf(initial));
  const day = ref(dayAt(initial.start, zone.value));
  const idempotencyKey = crypto.randomUUID();
  let version = booking?.version ?? 0;

  watch(day, (chosen) => {
    if (isDay(chosen)) Object.assign(draft, onDay(draft, chosen, zone.value));
  });

  function problems() {
    const room = roomById(draft.roomId);
    return validate(fieldsOf(draft), {
      day: day.value,
      room,
      openingHours: openingHours(room),
      hasMoved: !booking || !isSameSlot(original, draft),
      now: Date.now(),
    });
  }

  async function update(id: number) {
    const changes = changesBetween(original, fieldsOf(draft));
    if (Object.keys(changes).length === 0) return;
    try {
      await updateBooking(id, version, changes);
    } catch (error) {
      if (!(error instanceof ApiError) || error.body.code !== "stale") throw error;
      version = error.body.current?.version ?? version;
      const detail = `${error.message} Save again to apply your changes on top of theirs.`;
      throw new ApiError(error.status, { ...error.body, detail });
    }
  }

  async function save() {
    if (booking) await update(booking.id);
    else await createBooking(fieldsOf(draft), idempotencyKey);
  }

  const start = computed({
    get: () => draft.start,
    set(instant) {
      const length = draft.end - draft.start;
      if (length > 0) draft.end = instant + length;
      draft.start = instant;
    },
  });

  return { draft, day, start, problems, save };
}
