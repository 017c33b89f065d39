<script setup lang="ts">
import { computed } from "vue";
import type { Booking } from "../api/types";
import AppIcon from "../components/AppIcon.vue";
import ErrorNotice from "../components/ErrorNotice.vue";
import ModalDialog from "../components/ModalDialog.vue";
import { useTimeFormat } from "../composables/useTimeFormat";
import { duration, longDay } from "../lib/format";
import { dayAt } from "../lib/zones";
import { closeDialog, openBooking } from "../stores/dialogs";
import { canChange, nameOf, roomById, zone } from "../stores/session";

const props = defineProps<{ booking: Booking }>();

const { timeRange } = useTimeFormat();

const room = computed(() => roomById(props.booking.roomId));
const attendees = computed(() => props.booking.attendeeIds.map(nameOf).sort().join(", "));
</script>

<template>
  <ModalDialog :title="booking.title" @close="closeDialog">
    <div class="grid grid-cols-[auto_minmax(0,1fr)] gap-3 [&>svg]:mt-px [&>svg]:text-slate-500">
      <AppIcon name="clock" />
      <div>
        <p>{{ longDay(dayAt(booking.start, zone)) }}</p>
        <p class="text-slate-600">
          {{ timeRange(booking) }} · {{ duration(booking.end - booking.start) }}
        </p>
      </div>
      <AppIcon name="door" />
      <div>
        <p>{{ room.name }}, {{ room.city }}</p>
        <p v-if="room.timeZone !== zone" class="text-slate-600">
          {{ timeRange(booking, room.timeZone) }} local time
        </p>
      </div>
      <AppIcon name="person" />
      <div>
        <p>Organised by {{ nameOf(booking.organiserId) }}</p>
        <p class="text-slate-600">{{ attendees ? `With ${attendees}` : "No attendees" }}</p>
      </div>
      <template v-if="booking.notes">
        <AppIcon name="notes" />
        <p class="wrap-break-word whitespace-pre-line">{{ booking.notes }}</p>
      </template>
    </div>
    <div class="mt-5">
      <ErrorNotice
        v-if="booking.status === 'cancelled'"
        message="This booking has been cancelled."
      />
      <div v-else-if="canChange(booking)" class="flex justify-end gap-2">
        <button
          type="button"
          class="button text-red-700"
          @click="openBooking(booking.id, 'cancel')"
        >
          Cancel booking
        </button>
        <button
          type="button"
          class="button button-primary"
          @click="openBooking(booking.id, 'edit')"
        >
          Edit
        </button>
      </div>
      <p v-else class="text-xs text-slate-600">
        Only the organiser or an admin can change this booking.
      </p>
    </div>
  </ModalDialog>
</template>
