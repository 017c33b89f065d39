<script setup lang="ts">
import { computed, watch } from "vue";
import { bookingById } from "../stores/bookings";
import { closeDialog, dialog } from "../stores/dialogs";
import BookingDetails from "./BookingDetails.vue";
import BookingForm from "./BookingForm.vue";
import CancelBooking from "./CancelBooking.vue";

const booking = computed(() =>
  dialog.value && dialog.value.kind !== "create" ? bookingById(dialog.value.bookingId) : undefined,
);

watch(booking, (current) => {
  if (!current && dialog.value?.kind !== "create") closeDialog();
});
</script>

<template>
  <BookingForm v-if="dialog?.kind === 'create'" :initial="dialog.slot" />
  <BookingForm v-else-if="booking && dialog?.kind === 'edit'" :initial="booking" :booking />
  <CancelBooking v-else-if="booking && dialog?.kind === 'cancel'" :booking />
  <BookingDetails v-else-if="booking" :booking />
</template>
