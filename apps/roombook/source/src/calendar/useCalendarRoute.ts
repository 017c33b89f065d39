import { computed, type Ref } from "vue";
import { useRoute, useRouter } from "vue-router";
import { addDays, isDay, weekOf } from "../lib/days";
import { dayAt } from "../lib/zones";
import { roomById, settings, zone } from "../stores/session";

export type View = "day" | "week";

export function useCalendarRoute(now: Ref<number>) {
  const route = useRoute();
  const router = useRouter();

  const today = computed(() => dayAt(now.value, zone.value));
  const view = computed<View>(() => (route.query.view === "week" ? "week" : "day"));
  const day = computed(() => (isDay(route.query.date) ? route.query.date : today.value));
  const room = computed(() => roomById(Number(route.query.room)));
  const days = computed(() =>
    view.value === "week" ? weekOf(day.value, settings.value.weekStart) : [day.value],
  );

  function show(changes: { view?: View; date?: string; room?: number }) {
    router.push({ query: { ...route.query, ...changes } });
  }

  function turnPage(direction: 1 | -1) {
    show({ date: addDays(day.value, direction * days.value.length) });
  }

  return { today, view, day, room, days, show, turnPage };
}
