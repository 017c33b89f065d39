<script setup lang="ts">
import { computed } from "vue";
import { suggestedSlot } from "../booking/draft";
import AppIcon from "../components/AppIcon.vue";
import ErrorNotice from "../components/ErrorNotice.vue";
import SegmentedControl from "../components/SegmentedControl.vue";
import { useBookings } from "../composables/useBookings";
import { useNow } from "../composables/useNow";
import { useTimeFormat } from "../composables/useTimeFormat";
import { dayRange, longDay } from "../lib/format";
import { openNewBooking } from "../stores/dialogs";
import { rooms, zone } from "../stores/session";
import { dayColumns, roomColumns } from "./columns";
import TimeGrid from "./TimeGrid.vue";
import { useCalendarRoute } from "./useCalendarRoute";

const now = useNow();
const { time, wallTime } = useTimeFormat();
const { today, view, day, room, days, show, turnPage } = useCalendarRoute(now);

const title = computed(() =>
  view.value === "day" ? longDay(day.value) : dayRange(days.value[0], days.value[6]),
);
const columns = computed(() =>
  view.value === "day"
    ? roomColumns(rooms.value, day.value, zone.value)
    : dayColumns(room.value, days.value, today.value, zone.value),
);
const hours = computed(() => {
  const { scale } = columns.value[0];
  return Array.from({ length: Math.ceil(scale.length / 60) }, (_, hour) => {
    const offset = hour * 60;
    const label = view.value === "day" ? time(scale.instantOf(offset)) : wallTime(offset);
    return { offset, label };
  });
});
const roomId = computed({ get: () => room.value.id, set: (id) => show({ room: id }) });

const { bookings, loading, error, load } = useBookings(() => ({
  start: columns.value[0].scale.span.start,
  end: columns.value[columns.value.length - 1].scale.span.end,
}));

function book() {
  openNewBooking(suggestedSlot(room.value, day.value, zone.value, Date.now()));
}
</script>

<template>
  <div class="flex h-full min-h-96 flex-col gap-3 p-3 md:px-6 md:py-4">
    <div class="flex flex-wrap items-center gap-2">
      <button type="button" class="button" @click="show({ date: undefined })">Today</button>
      <div class="flex">
        <button
          type="button"
          class="icon-button"
          :aria-label="`Previous ${view}`"
          @click="turnPage(-1)"
        >
          <AppIcon name="left" />
        </button>
        <button type="button" class="icon-button" :aria-label="`Next ${view}`" @click="turnPage(1)">
          <AppIcon name="right" />
        </button>
      </div>
      <h1 class="order-first w-full text-lg font-semibold md:order-none md:w-auto">{{ title }}</h1>
      <SegmentedControl
        class="ml-auto"
        label="View"
        :options="{ day: 'Day', week: 'Week' }"
        :model-value="view"
        @update:model-value="show({ view: $event })"
      />
      <select
        v-if="view === 'week'"
        v-model="roomId"
        aria-label="Room"
        class="input w-40 grow md:grow-0"
      >
        <option v-for="each in rooms" :key="each.id" :value="each.id">{{ each.name }}</option>
      </select>
      <button type="button" class="button button-primary grow md:grow-0" @click="book">
        <AppIcon name="plus" />New booking
      </button>
    </div>
    <ErrorNotice :message="error" :retry="load" />
    <TimeGrid :columns :hours :bookings :now :loading />
  </div>
</template>
