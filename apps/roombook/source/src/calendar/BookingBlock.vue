<script setup lang="ts">
import { computed } from "vue";
import type { Booking } from "../api/types";
import { useTimeFormat } from "../composables/useTimeFormat";
import { openBooking } from "../stores/dialogs";
import { canChange, involvesMe, nameOf, roomById } from "../stores/session";
import { placement, type Scale } from "./scale";

const props = defineProps<{ booking: Booking; scale: Scale; dragged: boolean }>();
const emit = defineEmits<{ grab: [event: PointerEvent, kind: "move" | "resize"] }>();

const { timeRange } = useTimeFormat();

const minutes = computed(
  () => props.scale.offsetOf(props.booking.end) - props.scale.offsetOf(props.booking.start),
);
const movable = computed(() => canChange(props.booking));
const resizable = computed(() => movable.value && props.booking.end <= props.scale.span.end);
const label = computed(() =>
  [props.booking.title, timeRange(props.booking), roomById(props.booking.roomId).name].join(", "),
);
</script>

<template>
  <button
    type="button"
    :aria-label="label"
    class="absolute inset-x-1 flex flex-col overflow-hidden rounded-md border-l-3 px-1.5 text-left text-xs/3.5 ring-1 ring-white"
    :class="[
      involvesMe(booking)
        ? 'border-teal-600 bg-teal-100 text-teal-950'
        : 'border-indigo-400 bg-indigo-100 text-indigo-950',
      movable ? 'cursor-grab' : 'cursor-pointer',
      { 'opacity-50': dragged, 'pt-1': minutes > 30 },
    ]"
    :style="placement(scale, booking)"
    @pointerdown="movable && emit('grab', $event, 'move')"
    @click="openBooking(booking.id)"
  >
    <span class="w-full shrink-0 truncate font-semibold">{{ booking.title }}</span>
    <span v-if="minutes >= 30" class="w-full shrink-0 truncate">{{ timeRange(booking) }}</span>
    <span v-if="minutes >= 60" class="w-full shrink-0 truncate opacity-75">{{
      nameOf(booking.organiserId)
    }}</span>
    <span
      v-if="resizable"
      class="absolute inset-x-0 bottom-0 h-1.5 cursor-ns-resize hover:bg-black/10"
      @pointerdown.stop="emit('grab', $event, 'resize')"
    />
  </button>
</template>
