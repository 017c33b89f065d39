<script setup lang="ts">
import { computed } from "vue";
import type { Room } from "../api/types";
import { suggestedSlot } from "../booking/draft";
import AppIcon from "../components/AppIcon.vue";
import { useTimeFormat } from "../composables/useTimeFormat";
import { counted } from "../lib/format";
import { isOpenThroughout } from "../lib/openingHours";
import { dayAt } from "../lib/zones";
import { openNewBooking } from "../stores/dialogs";
import { zone } from "../stores/session";

const props = defineProps<{ room: Room; now: number }>();

const { openingHours } = useTimeFormat();

const isOpen = computed(() =>
  isOpenThroughout(props.room, { start: props.now, end: props.now + 1 }),
);

function book() {
  openNewBooking(suggestedSlot(props.room, dayAt(props.now, zone.value), zone.value, props.now));
}
</script>

<template>
  <li class="card flex flex-col gap-3 p-4">
    <div class="flex items-start justify-between">
      <div>
        <h2 class="text-base font-semibold">{{ room.name }}</h2>
        <p class="text-slate-600">{{ room.city }}</p>
      </div>
      <span
        class="rounded-full px-2 py-0.5 text-xs font-medium"
        :class="isOpen ? 'bg-emerald-50 text-emerald-800' : 'bg-slate-100 text-slate-700'"
        >{{ isOpen ? "Open now" : "Closed now" }}</span
      >
    </div>
    <div class="grid grid-cols-[auto_1fr] items-center gap-2 text-slate-700">
      <AppIcon name="person" />
      <p>{{ counted(room.capacity, "seat") }}</p>
      <AppIcon name="clock" />
      <p>Open {{ openingHours(room) }}</p>
      <AppIcon name="globe" />
      <p>{{ room.timeZone.replaceAll("_", " ") }}</p>
    </div>
    <p class="flex flex-wrap gap-1.5">
      <span
        v-for="item in room.equipment"
        :key="item"
        class="rounded-md bg-slate-100 px-2 py-0.5 text-xs text-slate-700"
        >{{ item }}</span
      >
    </p>
    <div class="mt-auto flex gap-2 pt-1">
      <RouterLink
        :to="{ path: '/', query: { view: 'week', room: room.id } }"
        :aria-label="`View week of ${room.name}`"
        class="button flex-1"
        ><AppIcon name="calendar" />View week</RouterLink
      >
      <button type="button" :aria-label="`Book ${room.name}`" class="button flex-1" @click="book">
        <AppIcon name="plus" />Book
      </button>
    </div>
  </li>
</template>
