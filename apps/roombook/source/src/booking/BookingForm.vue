<script setup lang="ts">
import { computed, nextTick, ref, useTemplateRef } from "vue";
import type { Booking, Slot } from "../api/types";
import ErrorNotice from "../components/ErrorNotice.vue";
import FormField from "../components/FormField.vue";
import ModalDialog from "../components/ModalDialog.vue";
import { useAction } from "../composables/useAction";
import { counted } from "../lib/format";
import { closeDialog } from "../stores/dialogs";
import { me, rooms } from "../stores/session";
import { showToast } from "../stores/toasts";
import AttendeePicker from "./AttendeePicker.vue";
import TimeFields from "./TimeFields.vue";
import { useBookingForm } from "./useBookingForm";
import type { Problems } from "./validate";

const props = defineProps<{ initial: Slot; booking?: Booking }>();

const form = useTemplateRef("form");
const { draft, day, start, problems, save } = useBookingForm(props.initial, props.booking);
const submitted = ref(false);
const shown = computed<Problems>(() => (submitted.value ? problems() : {}));

const { busy, error, run } = useAction(async () => {
  await save();
  showToast(props.booking ? "Booking saved." : "Room booked.");
  if (form.value) closeDialog();
});

async function submit() {
  submitted.value = true;
  if (Object.keys(problems()).length === 0) return run();
  await nextTick();
  form.value?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
}
</script>

<template>
  <ModalDialog :title="booking ? 'Edit booking' : 'New booking'" @close="closeDialog">
    <form ref="form" class="grid gap-3.5" novalidate @submit.prevent="submit">
      <FormField v-slot="{ control }" label="Title" :error="shown.title"
        ><input v-model="draft.title" v-bind="control" autocomplete="off" autofocus
      /></FormField>
      <div class="grid gap-3.5 sm:grid-cols-2">
        <FormField v-slot="{ control }" label="Room">
          <select v-model="draft.roomId" v-bind="control">
            <option v-for="room in rooms" :key="room.id" :value="room.id">
              {{ room.name }} ({{ room.city }}, {{ counted(room.capacity, "seat") }})
            </option>
          </select>
        </FormField>
        <FormField v-slot="{ control }" label="Date" :error="shown.day"
          ><input v-model="day" v-bind="control" type="date"
        /></FormField>
      </div>
      <TimeFields
        v-model:start="start"
        v-model:end="draft.end"
        :room-id="draft.roomId"
        :error="shown.time"
      />
      <AttendeePicker
        v-model="draft.attendeeIds"
        :organiser-id="booking?.organiserId ?? me.id"
        :error="shown.attendees"
      />
      <FormField v-slot="{ control }" label="Notes" :error="shown.notes">
        <textarea v-model="draft.notes" v-bind="control" rows="2" class="block h-auto py-2" />
      </FormField>
      <ErrorNotice :message="error" />
      <div class="flex justify-end gap-2">
        <button type="button" class="button" @click="closeDialog">Discard</button>
        <button class="button button-primary" :aria-disabled="busy">
          {{ booking ? "Save changes" : "Book room" }}
        </button>
      </div>
    </form>
  </ModalDialog>
</template>
