<script setup lang="ts">
import type { Booking } from "../api/types";
import ErrorNotice from "../components/ErrorNotice.vue";
import ModalDialog from "../components/ModalDialog.vue";
import { useAction } from "../composables/useAction";
import { useTimeFormat } from "../composables/useTimeFormat";
import { longDay } from "../lib/format";
import { dayAt } from "../lib/zones";
import { cancelBooking } from "../stores/bookings";
import { closeDialog, dialog, openBooking } from "../stores/dialogs";
import { zone } from "../stores/session";
import { showToast } from "../stores/toasts";

const props = defineProps<{ booking: Booking }>();

const { timeRange } = useTimeFormat();

const { busy, error, run } = useAction(async () => {
  const opened = dialog.value;
  const cancelled = await cancelBooking(props.booking);
  showToast(`“${cancelled.title}” was cancelled.`);
  if (dialog.value === opened) closeDialog();
});
</script>

<template>
  <ModalDialog title="Cancel this booking?" @close="closeDialog">
    <div class="grid gap-4">
      <p class="min-w-0 wrap-break-word text-slate-700">
        “{{ booking.title }}” on {{ longDay(dayAt(booking.start, zone)) }},
        {{ timeRange(booking) }}, will be removed from the calendar for everybody.
      </p>
      <ErrorNotice :message="error" />
      <div class="flex justify-end gap-2">
        <button type="button" class="button" autofocus @click="openBooking(booking.id)">
          Keep booking
        </button>
        <button type="button" class="button button-danger" :aria-disabled="busy" @click="run">
          Cancel booking
        </button>
      </div>
    </div>
  </ModalDialog>
</template>
