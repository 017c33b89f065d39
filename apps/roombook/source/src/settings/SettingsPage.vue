<script setup lang="ts">
import { computed, reactive } from "vue";
import ErrorNotice from "../components/ErrorNotice.vue";
import FormField from "../components/FormField.vue";
import { useAction } from "../composables/useAction";
import PageFrame from "../layout/PageFrame.vue";
import { zoneCity } from "../lib/format";
import { deviceZone } from "../lib/zones";
import { me, saveSettings, settings } from "../stores/session";
import { showToast } from "../stores/toasts";

const ZONES = [
  "America/Los_Angeles",
  "America/New_York",
  "America/Sao_Paulo",
  "UTC",
  "Europe/London",
  "Europe/Berlin",
  "Asia/Kolkata",
  "Asia/Tokyo",
  "Australia/Sydney",
];

const draft = reactive({ ...settings.value });
const zones = computed(() => new Set([...ZONES, settings.value.timeZone ?? "UTC"]));

const { busy, error, run } = useAction(async () => {
  await saveSettings({ ...draft });
  showToast("Settings saved.");
});
</script>

<template>
  <PageFrame title="Settings" :summary="`How dates and times are shown to ${me.email}.`">
    <form class="card grid max-w-xl gap-5 p-5" @submit.prevent="run">
      <FormField v-slot="{ control }" label="Time zone">
        <select v-model="draft.timeZone" v-bind="control">
          <option :value="null">Same as this device ({{ zoneCity(deviceZone()) }})</option>
          <option v-for="each in zones" :key="each" :value="each">{{ zoneCity(each) }}</option>
        </select>
      </FormField>
      <fieldset>
        <legend class="mb-2 font-medium">Clock</legend>
        <div class="flex flex-wrap gap-x-6 gap-y-2">
          <label class="choice"
            ><input v-model="draft.clock" type="radio" name="clock" value="24h" />24-hour
            (14:30)</label
          >
          <label class="choice"
            ><input v-model="draft.clock" type="radio" name="clock" value="12h" />12-hour (2:30
            PM)</label
          >
        </div>
      </fieldset>
      <FormField v-slot="{ control }" label="First day of the week">
        <select v-model="draft.weekStart" v-bind="control">
          <option :value="1">Monday</option>
          <option :value="6">Saturday</option>
          <option :value="0">Sunday</option>
        </select>
      </FormField>
      <ErrorNotice :message="error" />
      <button class="button button-primary justify-self-start" :aria-disabled="busy">
        Save settings
      </button>
    </form>
  </PageFrame>
</template>
