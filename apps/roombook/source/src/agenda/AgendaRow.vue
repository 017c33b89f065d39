<script setup lang="ts">
import { computed } from "vue";
import type { Booking } from "../api/types";
import { useTimeFormat } from "../composables/useTimeFormat";
import { contains } from "../lib/spans";
import { openBooking } from "../stores/dialogs";
import { me, nameOf, roomById } from "../stores/session";

const props = defineProps<{ booking: Booking; now: number }>();

const { timeRange } = useTimeFormat();

const organiser = computed(() =>
  props.booking.organiserId === me.value.id ? "you" : nameOf(props.booking.organiserId),
);
</script>

<template>
  <li>
    <button
      type="button"
      class="flex w-full cursor-pointer items-center gap-3 px-4 py-3 text-left -outline-offset-2 hover:bg-slate-50"
      @click="openBooking(booking.id)"
    >
      <span class="min-w-0 flex-1">
        <span class="block truncate font-medium">{{ booking.title }}</span>
        <span class="block text-xs text-slate-600"
          >{{ roomById(booking.roomId).name }} · organised by {{ organiser }}</span
        >
      </span>
      <span
        v-if="contains(booking, now)"
        class="rounded-full bg-teal-100 px-2 py-0.5 text-xs font-medium text-teal-900"
        >Now</span
      >
      <span class="text-slate-700 tabular-nums">{{ timeRange(booking) }}</span>
    </button>
  </li>
</template>
