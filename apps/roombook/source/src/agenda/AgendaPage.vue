<script setup lang="ts">
import { computed, ref } from "vue";
import ErrorNotice from "../components/ErrorNotice.vue";
import SegmentedControl from "../components/SegmentedControl.vue";
import { useBookings } from "../composables/useBookings";
import { useNow } from "../composables/useNow";
import PageFrame from "../layout/PageFrame.vue";
import { longDay } from "../lib/format";
import { me, zone } from "../stores/session";
import { groupByDay, inPeriod, matchesSearch, type Period } from "./agenda";
import AgendaRow from "./AgendaRow.vue";

const now = useNow();
const period = ref<Period>("upcoming");
const search = ref("");
const { bookings, loading, error, load } = useBookings(() => ({ personId: me.value.id }));

const groups = computed(() => {
  const found = bookings.value.filter((booking) => matchesSearch(booking, search.value));
  return groupByDay(inPeriod(found, period.value, now.value), zone.value);
});
const emptyText = computed(() => {
  if (loading.value) return "Loading…";
  return search.value.trim()
    ? "No bookings match your search."
    : `You have no ${period.value} bookings.`;
});
</script>

<template>
  <PageFrame title="My bookings" summary="The meetings that you organise or attend.">
    <div class="flex flex-wrap justify-between gap-3">
      <SegmentedControl
        v-model="period"
        label="Period"
        :options="{ upcoming: 'Upcoming', past: 'Past' }"
      />
      <input
        v-model="search"
        type="search"
        aria-label="Search bookings"
        placeholder="Search by title, room or person"
        class="input sm:w-72"
      />
    </div>
    <ErrorNotice :message="error" :retry="load" />
    <section v-for="[day, entries] in groups" :key="day">
      <h2 class="mb-2 font-semibold text-slate-700">{{ longDay(day) }}</h2>
      <ul class="card divide-y divide-slate-200 overflow-hidden">
        <AgendaRow v-for="booking in entries" :key="booking.id" :booking :now />
      </ul>
    </section>
    <p v-if="groups.length === 0 && !error" class="card p-10 text-center text-slate-600">
      {{ emptyText }}
    </p>
  </PageFrame>
</template>
