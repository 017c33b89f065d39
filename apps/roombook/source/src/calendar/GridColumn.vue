<script setup lang="ts">
import { computed, ref } from "vue";
import type { Booking } from "../api/types";
import { useTimeFormat } from "../composables/useTimeFormat";
import { openSpans } from "../lib/openingHours";
import { contains } from "../lib/spans";
import BookingBlock from "./BookingBlock.vue";
import { liesIn, type Column, type HourMark } from "./columns";
import type { Gesture } from "./gestures";
import { placement, toPixels } from "./scale";
import type { Drag } from "./useGridDrag";

const props = defineProps<{
  column: Column;
  hours: HourMark[];
  bookings: Booking[];
  now: number;
  drag?: Drag;
}>();
const emit = defineEmits<{
  grab: [event: PointerEvent, gesture: Gesture];
  pick: [event: MouseEvent];
}>();

const { time, timeRange } = useTimeFormat();

const scale = computed(() => props.column.scale);
const open = computed(() => openSpans(props.column.room, scale.value.span));
const shown = computed(() => props.bookings.filter((booking) => liesIn(props.column, booking)));
const draggedId = computed(() => {
  const gesture = props.drag?.gesture;
  return gesture && gesture.kind !== "create" ? gesture.booking.id : undefined;
});

// A press on a booking that ends beside it is also a click on the column.
const pressedEmptySlot = ref(false);

function press(event: PointerEvent) {
  pressedEmptySlot.value = event.target === event.currentTarget;
  if (pressedEmptySlot.value) emit("grab", event, { kind: "create" });
}
</script>

<template>
  <div
    role="group"
    :aria-label="column.label"
    class="relative w-34 grow border-l border-slate-200 bg-slate-100"
    :style="{ height: `${toPixels(scale.length)}px` }"
    @pointerdown="press"
    @click.self="pressedEmptySlot && emit('pick', $event)"
  >
    <div
      v-for="span in open"
      :key="span.start"
      class="pointer-events-none absolute inset-x-0 bg-white"
      :style="placement(scale, span)"
    />
    <div
      v-for="hour in hours"
      :key="hour.offset"
      class="pointer-events-none absolute inset-x-0 border-t border-slate-200"
      :style="{ top: `${toPixels(hour.offset)}px` }"
    />
    <div
      v-if="contains(scale.span, now)"
      role="img"
      :aria-label="`Now, ${time(now)}`"
      class="pointer-events-none absolute inset-x-0 z-10 h-0.5 -translate-y-1/2 bg-rose-500"
      :style="{ top: `${toPixels(scale.offsetOf(now))}px` }"
    />
    <BookingBlock
      v-for="booking in shown"
      :key="booking.id"
      :booking
      :scale
      :dragged="booking.id === draggedId"
      @grab="(event, kind) => emit('grab', event, { kind, booking })"
    />
    <div
      v-if="drag && liesIn(column, drag.slot)"
      class="pointer-events-none absolute inset-x-1 z-10 overflow-hidden rounded-md bg-teal-700/90 px-2 text-xs/4 font-medium text-white shadow-lg"
      :style="placement(scale, drag.slot)"
    >
      {{ timeRange(drag.slot) }}
    </div>
  </div>
</template>
