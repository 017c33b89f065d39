<script setup lang="ts">
import { onMounted, useTemplateRef } from "vue";
import { messageOf } from "../api/client";
import type { Booking } from "../api/types";
import { zoneCity } from "../lib/format";
import { clamp, isSameSlot } from "../lib/spans";
import { moveBooking } from "../stores/bookings";
import { openNewBooking } from "../stores/dialogs";
import { zone } from "../stores/session";
import { showToast } from "../stores/toasts";
import type { Column, HourMark } from "./columns";
import { clickedSlot, type GridPoint } from "./gestures";
import GridColumn from "./GridColumn.vue";
import { toMinutes, toPixels } from "./scale";
import { useGridDrag, type Drag } from "./useGridDrag";

const FIRST_VISIBLE_MINUTE = 8 * 60 - 10;

const props = defineProps<{
  columns: Column[];
  hours: HourMark[];
  bookings: Booking[];
  now: number;
  loading: boolean;
}>();

const scroller = useTemplateRef("scroller");
const body = useTemplateRef("body");

function pointAt(event: MouseEvent): GridPoint {
  const box = body.value!.getBoundingClientRect();
  const count = props.columns.length;
  const index = Math.floor(((event.clientX - box.left) / box.width) * count);
  return {
    column: props.columns[clamp(index, 0, count - 1)],
    offset: toMinutes(event.clientY - box.top),
  };
}

async function drop({ gesture, slot }: Drag) {
  if (gesture.kind === "create") return openNewBooking(slot);
  if (isSameSlot(gesture.booking, slot)) return;
  try {
    await moveBooking(gesture.booking, slot);
  } catch (error) {
    showToast(`“${gesture.booking.title}” was not changed. ${messageOf(error)}`, "error");
  }
}

const { drag, begin, forgetDrag, swallowClickAfterDrag } = useGridDrag(pointAt, drop);

onMounted(() => {
  const first = Math.max(
    props.columns.findIndex((column) => column.highlighted),
    0,
  );
  const left = (first * body.value!.offsetWidth) / props.columns.length;
  scroller.value?.scrollTo({ left, top: toPixels(FIRST_VISIBLE_MINUTE) });
});
</script>

<template>
  <section
    ref="scroller"
    aria-label="Schedule"
    :aria-busy="loading"
    class="card isolate min-h-0 flex-1 scroll-pt-16 scroll-pl-20 overflow-auto select-none"
  >
    <div class="w-fit min-w-full">
      <div class="sticky top-0 z-30 flex border-b border-slate-200 bg-white">
        <p
          class="sticky left-0 flex w-18 shrink-0 items-center justify-end bg-white pr-2 text-right text-[11px] text-slate-500"
        >
          {{ loading ? "Loading…" : `${zoneCity(zone)} time` }}
        </p>
        <div
          v-for="column in columns"
          :key="column.key"
          class="flex h-13 w-34 grow flex-col justify-center border-l border-slate-200 text-center"
          :class="{ 'bg-teal-50 text-teal-800': column.highlighted }"
        >
          <h2 class="truncate font-semibold">{{ column.heading }}</h2>
          <p class="truncate text-xs text-slate-600">{{ column.caption }}</p>
        </div>
      </div>
      <div class="flex">
        <div class="sticky left-0 z-20 w-18 shrink-0 bg-white">
          <span
            v-for="hour in hours"
            :key="hour.offset"
            class="absolute right-2 mt-3 -translate-y-1/2 text-right text-[11px] text-slate-500 tabular-nums"
            :style="{ top: `${toPixels(hour.offset)}px` }"
            >{{ hour.label }}</span
          >
        </div>
        <div
          ref="body"
          class="mt-3 flex grow"
          @pointerdown.capture="forgetDrag"
          @click.capture="swallowClickAfterDrag"
        >
          <GridColumn
            v-for="column in columns"
            :key="column.key"
            :column
            :hours
            :bookings
            :now
            :drag
            @grab="begin"
            @pick="openNewBooking(clickedSlot(pointAt($event)))"
          />
        </div>
      </div>
    </div>
  </section>
</template>
