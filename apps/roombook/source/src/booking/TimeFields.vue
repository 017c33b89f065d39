<script setup lang="ts">
import { computed } from "vue";
import FormField from "../components/FormField.vue";
import { useTimeFormat } from "../composables/useTimeFormat";
import { STEP } from "../lib/days";
import { shortDay, zoneCity } from "../lib/format";
import { instantsIn } from "../lib/spans";
import { dayAt, daySpan } from "../lib/zones";
import { roomById, zone } from "../stores/session";

const props = defineProps<{ roomId: number; error?: string }>();
const start = defineModel<number>("start", { required: true });
const end = defineModel<number>("end", { required: true });

const { time, timeRange } = useTimeFormat();

const room = computed(() => roomById(props.roomId));
const day = computed(() => dayAt(start.value, zone.value));
const span = computed(() => daySpan(day.value, zone.value));
const starts = computed(() => instantsIn(span.value, STEP));
const ends = computed(() => {
  const instants = starts.value.map((instant) => instant + STEP);
  return instants.includes(end.value) ? instants : [...instants, end.value];
});

function endLabel(instant: number): string {
  if (instant <= span.value.end) return time(instant);
  return `${time(instant)} (${shortDay(dayAt(instant, zone.value))})`;
}
</script>

<template>
  <div class="grid grid-cols-2 gap-x-3.5 gap-y-1">
    <FormField v-slot="{ control }" label="Start">
      <select v-model="start" v-bind="control">
        <option v-for="instant in starts" :key="instant" :value="instant">
          {{ time(instant) }}
        </option>
      </select>
    </FormField>
    <FormField v-slot="{ control }" label="End" :error>
      <select v-model="end" v-bind="control">
        <option v-for="instant in ends" :key="instant" :value="instant">
          {{ endLabel(instant) }}
        </option>
      </select>
    </FormField>
    <p class="col-span-2 text-xs text-slate-600">
      Times are in {{ zoneCity(zone) }} time.
      <template v-if="room.timeZone !== zone"
        >That is {{ timeRange({ start, end }, room.timeZone) }} in {{ room.city }}.</template
      >
    </p>
  </div>
</template>
